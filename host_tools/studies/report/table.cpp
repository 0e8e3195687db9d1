#include "host_tools/studies/report/table.hpp"
#include "host_tools/numerics/analysis/statistics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "host_tools/studies/report/text.hpp"
#include "host_tools/support/csv.hpp"

namespace qcortex::host {
namespace {

std::string for_people(const Cell& cell, int decimals) {
  if (const auto* text = std::get_if<std::string>(&cell.value)) return readable(*text);
  if (const auto* whole = std::get_if<std::int64_t>(&cell.value)) return fmt::to_string(*whole);
  const auto* real = std::get_if<double>(&cell.value);
  if (real == nullptr) return "";
  return decimals < 0 ? fmt::format("{:.4g}", *real) : fmt::format("{:.{}f}", *real, decimals);
}

std::string csv_field(const Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell.value)) return csv_text(readable(*text));
  if (const auto* real = std::get_if<double>(&cell.value)) return fmt::format("{}", *real);
  return for_people(cell, 0);
}

nlohmann::ordered_json json_value(const Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell.value)) return readable(*text);
  if (const auto* whole = std::get_if<std::int64_t>(&cell.value)) return *whole;
  if (const auto* real = std::get_if<double>(&cell.value)) return *real;
  return nullptr;
}

}  // namespace

void Table::add_row(std::vector<Cell> row) {
  if (row.size() != columns_.size()) throw std::logic_error("a row needs one cell for each column");
  for (Cell& cell : row) {
    const auto* real = std::get_if<double>(&cell.value);
    if (real != nullptr && std::isnan(*real)) cell = {};
  }
  rows_.push_back(std::move(row));
}

std::vector<double> Table::numbers(std::string_view key) const {
  const auto column = std::ranges::find(columns_, key, &Column::key) - columns_.begin();
  return values_of(rows_, [=](const std::vector<Cell>& row) {
    const nlohmann::ordered_json value = json_value(row.at(column));
    return value.is_number() ? value.get<double>() : NAN;
  });
}

std::vector<std::vector<std::string>> Table::shown() const {
  std::vector<std::vector<std::string>> lines(rows_.size() + 1);
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    const auto& [key, heading, decimals] = columns_[column];
    lines[0].push_back(readable(heading.empty() ? key : heading));
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      lines[row + 1].push_back(for_people(rows_[row][column], decimals));
    }
  }
  return lines;
}

bool Table::is_numeric(std::size_t column) const {
  return std::ranges::any_of(rows_, [column](const auto& row) {
    return std::holds_alternative<double>(row[column].value) ||
           std::holds_alternative<std::int64_t>(row[column].value);
  });
}

std::string Table::html() const {
  std::string markup = "<table>\n";
  const char* tag = "th";
  for (const auto& line : shown()) {
    markup += "<tr>";
    for (std::size_t column = 0; column < line.size(); ++column) {
      markup += fmt::format("<{0}{1}>{2}</{0}>", tag, is_numeric(column) ? " class=\"number\"" : "",
                            escaped(line[column]));
    }
    markup += "</tr>\n";
    tag = "td";
  }
  return markup + "</table>";
}

std::string Table::text() const {
  auto lines = shown();
  std::vector<std::string> aligned(lines.size());
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    std::size_t width = 0;
    for (const auto& line : lines) width = std::max(width, character_count(line[column]));
    const bool numeric = is_numeric(column);
    for (std::size_t row = 0; row < lines.size(); ++row) {
      std::string& cell = lines[row][column];
      std::ranges::replace(cell, '\n', ' ');
      cell.insert(numeric ? 0 : cell.size(), width - character_count(cell), ' ');
      aligned[row] += cell + "  ";
    }
  }
  for (std::string& line : aligned) line.erase(line.find_last_not_of(' ') + 1);
  return fmt::format("{}", fmt::join(aligned, "\n"));
}

std::string Table::csv() const {
  std::string file;
  const auto write = [&file](const auto& items, const auto& field) {
    std::vector<std::string> fields(items.size());
    std::ranges::transform(items, fields.begin(), field);
    file += fmt::format("{}\n", fmt::join(fields, ","));
  };
  write(columns_, [](const Column& column) { return csv_text(readable(column.key)); });
  for (const auto& row : rows_) write(row, csv_field);
  return file;
}

nlohmann::ordered_json Table::json() const {
  auto objects = nlohmann::ordered_json::array();
  for (const auto& row : rows_) {
    auto& object = objects.emplace_back();
    for (std::size_t column = 0; column < row.size(); ++column) {
      object[readable(columns_[column].key)] = json_value(row[column]);
    }
  }
  return objects;
}

}  // namespace qcortex::host
