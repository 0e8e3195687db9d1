#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "host_tools/studies/report/plot.hpp"
#include "host_tools/studies/report/sheet.hpp"
#include "host_tools/studies/report/table.hpp"

namespace qcortex::host {

struct Figure {
  std::variant<Svg, Png, Plot> picture;
  std::string caption{};
};

enum class Tone { good, bad, neutral };

/// One HTML file that needs nothing else. Every string is plain text, never markup.
class Page {
 public:
  explicit Page(std::string_view title);

  void heading(std::string_view text);
  void paragraph(std::string_view text);
  /// Fixed-width text, such as a command to paste.
  void code(std::string_view text);
  void verdict(Tone tone, std::string_view headline, std::string_view detail = "");
  void table(const Table& table, std::string_view caption = "");
  /// A long table, hidden until the reader opens it.
  void folded_table(const Table& table, std::string_view title);
  /// Side by side, wrapping to fit the window.
  void figures(const std::vector<Figure>& row);
  /// An interactive part. The file `script` defines `function`, which fills an element from `data`,
  /// and may use viewer.js.
  void viewer(std::string_view script, std::string_view function,
              const nlohmann::ordered_json& data);

  std::string html() const;

 private:
  std::string title_;
  std::string body_;
  bool has_viewer_ = false;
};

/// Each row of `series` in 16 bits over its own range, for `unpack` in viewer.js. Values that are
/// not finite become gaps.
nlohmann::ordered_json packed(const Rows& series);

}  // namespace qcortex::host
