#include "host_tools/cli/options/input.hpp"

#include <limits>

namespace qcortex::host {

Options input_options() {
  return {
      {"log", "", "take the logarithm of image intensity"},
      {"colour", "", "read images as red, green and blue, not as grey"},
      {"columns", "LIST", "signal columns to use, by name or counted from 1, such as 2-9,Fz"},
      {"variable", "NAME", "the array to read from a .mat or .npz file that holds several"},
      {"transpose", "", "a 2-D array holds one channel per row, not one sample per row"},
      {"decimal", "point|comma", "a table's decimal mark, where the table leaves it in doubt"},
      {"skip-lines", "N", "pass over the first N lines of a table"},
  };
}

InputSettings input_settings(const Arguments& arguments) {
  InputSettings settings;
  settings.log = arguments.has("log");
  settings.colour = arguments.has("colour");
  settings.transpose = arguments.has("transpose");
  if (arguments.has("columns")) settings.columns = arguments.text("columns");
  if (arguments.has("variable")) settings.variable = arguments.text("variable");
  if (arguments.has("decimal")) settings.decimal = arguments.text("decimal") == "comma" ? ',' : '.';
  if (arguments.has("skip-lines")) {
    settings.skip_lines =
        static_cast<int>(arguments.integer("skip-lines", 0, std::numeric_limits<int>::max()));
  }
  return settings;
}

}  // namespace qcortex::host
