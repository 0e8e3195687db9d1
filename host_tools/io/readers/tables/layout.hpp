#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host_tools/io/readers/input_settings.hpp"
#include "host_tools/io/readers/signal_source.hpp"
#include "host_tools/io/readers/tables/cells.hpp"
#include "host_tools/io/readers/tables/lines.hpp"

namespace qcortex::host::tables {

/// Some of a table's lines, as one dialect splits them.
struct Reading {
  Dialect dialect;
  std::vector<Cells> rows = {};  ///< the lines with numbers that have the usual count of cells
  std::size_t score = 0;         ///< grows with the digits that are read as numbers
};

/// The reading that makes most sense of `lines`. What `given` leaves at 0 is told from them.
/// Refuses a table whose values depend on a decimal mark that cannot be told.
Reading best_reading(std::span<const std::string_view> lines, Dialect given,
                     const std::string& path);

/// Whether each pair of cells could be the two sides of a decimal comma.
bool could_be_split_numbers(const Reading& reading);

/// Whether the line starts with #, % or //.
bool has_comment_mark(std::string_view line);
/// Whether a space follows the mark, as it does in no row of data.
bool is_plain_comment(std::string_view line);

/// What a row of data looks like in one table.
class Grid {
 public:
  explicit Grid(const Reading& reading);

  Dialect dialect;
  std::vector<CellKind> kinds;  ///< what each column holds, up to the last with numbers

  bool is_numeric(std::size_t column) const {
    return column < kinds.size() && kinds[column] == CellKind::number;
  }
  /// Splits `line`, and says whether it is neither blank nor a comment. A line that starts with
  /// ######## or #2, and goes on as a row does, is no comment.
  bool split(std::string_view line, Cells& cells) const;
  /// Whether the cells are a row of data, even a faulty one, and not a title or a header.
  bool is_row(const Cells& cells) const;

  struct Header {
    std::size_t lines = 0;
    std::vector<std::string> names = {};  ///< by column; empty if no line names them
  };
  /// What stands above the data, among a table's first lines.
  Header find_header(std::span<const std::string_view> lines, const Reading& reading) const;
  /// How many of a table's last `lines` lie below the data. `rows` come from all over it.
  std::size_t count_footer(std::span<const std::string_view> lines,
                           const std::vector<Cells>& rows) const;

 private:
  bool is_complete(const Cells& cells) const;
  bool numbers_the_columns(const Cells& cells, const Reading& reading) const;
  int rank_as_names(const Cells& cells, bool comment) const;
};

/// A column's values in runs of consecutive rows, from all over the table and in its order.
using Runs = std::vector<std::vector<double>>;

/// Whether a column is a time or an index, and so no signal.
enum class IsClock : std::uint8_t { no, yes, unclear };

/// Whether the name is one such as "time", "t (ms)" or "index", unlike "T1".
bool names_a_clock(std::string_view name);

/// `name` is absent if the table has no header.
IsClock judge_clock(const Runs& runs, std::optional<std::string_view> name);

/// Rows per second by a clock in even steps, if its name gives the unit or its steps are under 1.
std::optional<double> rate_of_clock(const Runs& runs, std::string_view name);

/// All that is needed to read a table's signals in one pass. Between `start` and `end`, every line
/// is blank, a comment, a line of the header again, or a row.
struct TableLayout {
  Grid grid;
  std::shared_ptr<const MappedFile> text;
  SignalInfo info;
  Lines::Position start = {};
  std::size_t end = 0;
  std::size_t width = 0;                         ///< columns that hold numbers or have a name
  std::set<std::string_view> header_lines = {};  ///< these recur where files were joined
  std::vector<std::size_t> columns = {};         ///< those to read
  std::vector<std::string> left_out = {};        ///< columns and lines, in words
};

TableLayout find_layout(const std::string& path, const InputSettings& settings);

}  // namespace qcortex::host::tables
