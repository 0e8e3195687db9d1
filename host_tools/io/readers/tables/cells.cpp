#include "host_tools/io/readers/tables/cells.hpp"

#include <cstdlib>
#include <string>

#include "host_tools/io/readers/text.hpp"

namespace qcortex::host::tables {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::string_view digits = "0123456789";

/// Removes `before` and `after` from the ends of `text`, if both are there.
bool strip(std::string_view& text, std::string_view before, std::string_view after = {}) {
  const std::size_t both = before.size() + after.size();
  if (text.size() < both || !text.starts_with(before) || !text.ends_with(after)) return false;
  text = text.substr(before.size(), text.size() - both);
  return true;
}

/// Past the mark that closes the quotation at the start of `text`; 0 if there is none.
std::size_t quotation_end(std::string_view text) {
  if (!text.starts_with('"')) return 0;
  std::size_t at = text.find('"', 1);
  while (at != nowhere && text.substr(at).starts_with("\"\"")) at = text.find('"', at + 2);
  return at == nowhere ? 0 : at + 1;
}

/// The part of a line that holds the cells.
std::string_view without_wrapping(std::string_view line, char separator) {
  if (const std::size_t mark = line.find('#'); mark != nowhere && mark > 0) {
    const bool is_remark = line.substr(mark - 1).starts_with(" # ") &&
                           line.substr(0, mark).find_first_of(digits) != nowhere &&
                           line.substr(0, mark).find('"') == nowhere;
    if (is_remark) line = line.substr(0, mark);
  }
  while (separator != ';' && line.ends_with(';')) line.remove_suffix(1);
  if (const std::size_t tip = line.find('>'); tip != nowhere && is_digit(line.front())) {
    // The time stamp of the Arduino serial monitor.
    if (line.substr(0, tip + 2).ends_with(" -> ")) line.remove_prefix(tip + 2);
  }
  // A spreadsheet that opened the file with the wrong separator saves each line as one quoted cell.
  if (line.size() > 2 && quotation_end(line) == line.size() &&
      !is_number_with_some_mark(line.substr(1, line.size() - 2), ',')) {
    strip(line, "\"", "\"");
  }
  return line;
}

bool is_garbled(std::string_view cell) {
  if (is_number_with_some_mark(cell, ';') || cell.find_first_not_of('#') == nowhere) {
    return cell != "#";
  }
  bool any = false;
  while (!cell.empty()) {
    const std::string_view piece = cell.substr(0, cell.find_first_of(",;| \t"));
    if (!piece.empty() && !parse_number(piece, {' ', '.'})) return false;
    any |= !piece.empty();
    cell.remove_prefix(std::min(piece.size() + 1, cell.size()));
  }
  return any;
}

/// Labels such as S1, #2 and "trial 2" are not decorated numbers.
bool is_decorated(std::string_view cell, char separator) {
  const std::size_t first = cell.find_first_of(digits);
  if (first == nowhere) return false;
  const std::string_view core = cell.substr(first, cell.find_last_of(digits) + 1 - first);
  const bool is_label = (is_letter(cell.front()) || cell.front() == '#') &&
                        core.find_first_not_of(digits) == nowhere &&
                        cell.find_first_of(":=") == nowhere;
  const std::string_view last_word = cell.substr(cell.find_last_of(' ') + 1);
  return (!is_label && is_number_with_some_mark(core, separator)) ||
         (last_word.find('.') != nowhere && parse_number(last_word, {separator, '.'}));
}

}  // namespace

void split_cells(std::string_view line, char separator, Cells& cells) {
  cells.clear();
  line = without_wrapping(line, separator);
  if (separator == ' ') line = trimmed(line);
  for (bool more = line.find_first_not_of(' ') != nowhere; more;) {
    while (!line.empty() && is_blank(line[0]) && (line[0] != separator || separator == ' ')) {
      line.remove_prefix(1);
    }
    const std::size_t quoted = quotation_end(line);
    const std::size_t end =
        separator == ' ' ? std::find_if(line.begin() + quoted, line.end(), is_blank) - line.begin()
                         : std::min(line.find(separator, quoted), line.size());
    std::string_view cell = trimmed(line.substr(0, end));
    if (quoted > 0 && quoted == cell.size()) cell = trimmed(cell.substr(1, quoted - 2));
    cells.push_back(cell);
    more = end < line.size();
    line.remove_prefix(more ? end + 1 : end);
  }
}

std::optional<double> parse_spelt_number(std::string_view cell, Dialect dialect) {
  if (dialect.decimal == 0) {
    const std::optional<double> with_point = parse_number(cell, {dialect.separator, '.'});
    const std::optional<double> with_comma = parse_number(cell, {dialect.separator, ','});
    if (with_point && with_comma && cell.find_first_of(".,") != nowhere) return {};
    return with_point ? with_point : with_comma;
  }
  strip(cell, "=\"", "\"");  // keeps a spreadsheet from reformatting the number
  strip(cell, "'", "'");
  strip(cell, "\u00A0");
  strip(cell, "", "\u00A0");
  const bool negative = strip(cell, "(", ")") ||  // as accountants write it
                        (!strip(cell, "+") && (strip(cell, "-") || strip(cell, "\u2212")));
  const double scale = (negative ? -1 : 1) * (strip(cell, "", "%") ? 0.01 : 1);
  cell = trimmed(cell);

  std::string plain;
  const auto copy_digits = [&] {
    const std::size_t count = std::ranges::find_if_not(cell, is_digit) - cell.begin();
    plain += cell.substr(0, count);
    cell.remove_prefix(count);
    return count;
  };
  const auto strip_thousands_mark = [&] {
    const char* space = dialect.separator == ',' ? "'" : " ";
    for (const char* mark :
         {".", ",", "'", "\u2019", "\u00A0", "\xA0", "\u202F", "\u2009", space}) {
      if (*mark != dialect.decimal && strip(cell, mark)) return true;
    }
    return false;
  };
  const std::size_t leading = copy_digits();
  while (!cell.starts_with(dialect.decimal) && strip_thousands_mark()) {
    if (leading == 0 || leading > 3 || plain[0] == '0' || copy_digits() != 3) return {};
  }
  if (strip(cell, {&dialect.decimal, 1})) {
    plain += '.';
    if ((copy_digits() == 0 || leading == 0) && dialect.decimal == ',') return {};
  }
  if (strip(cell, "D+") || strip(cell, "d+")) plain += 'e';  // Fortran's, unlike the label 3D2
  if (strip(cell, "D-") || strip(cell, "d-")) plain += "e-";
  plain += cell;
  double value = 0;
  const auto [end, error] = std::from_chars(plain.data(), plain.data() + plain.size(), value);
  if (error == std::errc::invalid_argument || end != plain.data() + plain.size() ||
      plain[0] == '-' || cell.find('.') != nowhere) {
    return {};
  }
  // from_chars does not tell overflow from underflow.
  return scale * (error == std::errc{} ? value : std::strtod(plain.c_str(), nullptr));
}

CellKind kind_of(std::string_view cell, Dialect dialect) {
  if (cell.empty()) return CellKind::empty;
  if (parse_number(cell, dialect)) return CellKind::number;
  if (is_one_of(cell, {"NA", "N/A", "n/a", "null", "NULL", "None", "#N/A", "#NV", "#DIV/0!",
                       "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"})) {
    return CellKind::missing;
  }
  if (is_garbled(cell)) return CellKind::garbled;
  return is_decorated(cell, dialect.separator) ? CellKind::decorated : CellKind::text;
}

}  // namespace qcortex::host::tables
