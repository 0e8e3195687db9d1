#include "host_tools/io/readers/tables/cells.hpp"

#include "host_tools/io/readers/tables/number.hpp"
#include "host_tools/io/readers/text.hpp"

namespace qcortex::host::tables {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool starts_with_spreadsheet_error(std::string_view text) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"#N/A", "#NV", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!",
                                              "#NAME?", "#NULL!"},
      [&](std::string_view error) { return text.starts_with(error); });
}

/// Past the mark that closes the quotation at the start of `text`; 0 if there is none.
std::size_t quotation_end(std::string_view text) {
  if (!text.starts_with('"')) return 0;
  std::size_t at = text.find('"', 1);
  while (at != nowhere && text.substr(at).starts_with("\"\"")) at = text.find('"', at + 2);
  return at == nowhere ? 0 : at + 1;
}

std::string_view without_trailing_comment(std::string_view line) {
  const std::size_t mark = line.find('#');
  const bool is_remark = mark != nowhere && mark > 0 && is_blank(line[mark - 1]) &&
                         line.substr(mark).starts_with("# ") && starts_with_digits(trimmed(line)) &&
                         line.substr(0, mark).find('"') == nowhere;
  return is_remark ? line.substr(0, mark) : line;
}

/// The part of a line that holds the cells.
std::string_view without_wrapping(std::string_view line) {
  constexpr std::string_view time_stamp_end = " -> ";  // of the Arduino serial monitor
  line = without_trailing_comment(line);
  while (line.ends_with(';')) line.remove_suffix(1);
  if (const std::size_t tip = line.find('>'); tip != nowhere && is_digit(line.front()) &&
                                              line.substr(0, tip + 2).ends_with(time_stamp_end)) {
    line.remove_prefix(tip + 2);
  }
  // A spreadsheet that opened the file with the wrong separator saves each line as one quoted cell.
  if (!line.empty() && quotation_end(line) == line.size() &&
      !parse_number(line.substr(1, line.size() - 2), {',', '.'}) &&
      !parse_number(line.substr(1, line.size() - 2), {',', ','})) {
    return line.substr(1, line.size() - 2);
  }
  return line;
}

bool is_misspelt(std::string_view cell) {
  if (parse_number(cell, {';', '.'}) || parse_number(cell, {';', ','})) return true;
  bool any = false;
  while (!cell.empty()) {
    const std::string_view piece = cell.substr(0, cell.find_first_of(",;| \t"));
    if (!piece.empty() && !parse_number(piece, {})) return false;
    any |= !piece.empty();
    cell.remove_prefix(std::min(piece.size() + 1, cell.size()));
  }
  return any;
}

/// Labels such as S1 and "trial 2" are not decorated numbers.
bool is_decorated(std::string_view cell, Dialect dialect) {
  constexpr std::string_view digits = "0123456789";
  const std::string_view last_word = cell.substr(cell.find_last_of(' ') + 1);
  if (last_word.find('.') != nowhere && parse_number(last_word, dialect)) return true;
  const std::size_t first = cell.find_first_of(digits);
  if (first == nowhere) return false;
  const std::string_view core = cell.substr(first, cell.find_last_of(digits) + 1 - first);
  return parse_number(core, dialect) &&
         (!is_letter(cell.front()) || core.find_first_not_of(digits) != nowhere ||
          cell.substr(0, first).find_first_of(":=") != nowhere);
}

}  // namespace

bool is_comment(std::string_view line) {
  line = trimmed(line);
  return (line.starts_with('#') && !starts_with_spreadsheet_error(line)) || line.starts_with('%') ||
         line.starts_with("//");
}

void split_cells(std::string_view line, char separator, Cells& cells) {
  cells.clear();
  line = without_wrapping(line);
  while (!line.empty()) {
    while (!line.empty() && is_blank(line.front()) &&
           (line.front() != separator || separator == ' ')) {
      line.remove_prefix(1);
    }
    const std::size_t quoted = quotation_end(line);
    const std::size_t end = separator == ' ' ? std::find_if(line.begin() + quoted, line.end(),
                                                            [](char c) { return is_blank(c); }) -
                                                   line.begin()
                                             : std::min(line.find(separator, quoted), line.size());
    const std::string_view cell = trimmed(line.substr(0, end));
    cells.push_back(quoted > 0 && quoted == cell.size() ? trimmed(cell.substr(1, quoted - 2))
                                                        : cell);
    line.remove_prefix(std::min(end + 1, line.size()));
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

CellKind kind_of(std::string_view cell, Dialect dialect) {
  if (cell.empty()) return CellKind::empty;
  if (parse_number(cell, dialect)) return CellKind::number;
  if (starts_with_spreadsheet_error(cell) ||
      is_one_of(cell, {"NA", "N/A", "n/a", "null", "NULL", "None"})) {
    return CellKind::missing;
  }
  if (is_misspelt(cell)) return CellKind::misspelt;
  return is_decorated(cell, dialect) ? CellKind::decorated : CellKind::text;
}

bool starts_with_digits(std::string_view cell) {
  const std::size_t first = cell.find_first_not_of("+-.[(");
  return first != nowhere && is_digit(cell[first]);
}

}  // namespace qcortex::host::tables
