#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace qcortex::host {

struct Column {
  std::string key;        ///< heads CSV and JSON
  std::string heading{};  ///< heads HTML and plain text; the key if empty
  int decimals = -1;      ///< shown to people; four significant digits if negative
};

/// Text or a number. `Cell{}` and NaN are blank.
struct Cell {
  Cell() = default;
  Cell(std::integral auto number) : value(static_cast<std::int64_t>(number)) {}
  Cell(double number) : value(number) {}
  Cell(std::optional<double> number) : value(number.value_or(NAN)) {}
  Cell(std::string text) : value(std::move(text)) {}
  Cell(std::string_view text) : value(std::string(text)) {}
  Cell(const char* text) : value(std::string(text)) {}

  std::variant<std::monostate, std::int64_t, double, std::string> value;
};

class Table {
 public:
  Table() = default;
  explicit Table(std::vector<Column> columns) : columns_(std::move(columns)) {}

  /// Takes one cell for each column.
  void add_row(std::vector<Cell> row);

  std::size_t size() const { return rows_.size(); }
  /// The column of that `key`, to plot. NaN where there is no number.
  std::vector<double> numbers(std::string_view key) const;

  std::string html() const;
  /// Aligned for a terminal, with no newline at the end.
  std::string text() const;
  /// Numbers keep every digit. Text that a spreadsheet would run gets a leading apostrophe.
  std::string csv() const;
  /// An array with one object for each row.
  nlohmann::ordered_json json() const;

 private:
  /// The headings, then the rows, as people see them.
  std::vector<std::vector<std::string>> shown() const;
  bool is_numeric(std::size_t column) const;

  std::vector<Column> columns_;
  std::vector<std::vector<Cell>> rows_;
};

}  // namespace qcortex::host
