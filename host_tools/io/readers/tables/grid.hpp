#pragma once

#include <span>
#include <string>
#include <vector>

#include "host_tools/io/readers/tables/dialect.hpp"

namespace qcortex::host::tables {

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

}  // namespace qcortex::host::tables
