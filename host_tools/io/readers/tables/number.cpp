#include "host_tools/io/readers/tables/number.hpp"

#include <array>
#include <charconv>
#include <cstdlib>

#include "host_tools/io/readers/text.hpp"

namespace qcortex::host::tables {
namespace {

constexpr std::size_t most_characters = 400;  // the largest double, written without an exponent

std::optional<double> parse_plain(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc::invalid_argument || end != text.end()) return {};
  // from_chars does not tell overflow from underflow.
  return error == std::errc{} ? value : std::strtod(std::string(text).c_str(), nullptr);
}

/// Rewrites a number as people spell it into the form that from_chars reads.
class Respelling {
 public:
  Respelling(std::string_view cell, Dialect dialect) : rest_(cell), dialect_(dialect) {}

  std::optional<double> value() {
    if (rest_.size() > most_characters) return {};
    unwrap("=\"", "\"");  // keeps a spreadsheet from reformatting the number
    unwrap("'", "'");
    unwrap("\u00A0", "");
    unwrap("", "\u00A0");
    const double sign = take_sign();
    const double scale = sign * take_percent();
    if (!copy_whole_part()) return {};
    if (take({&dialect_.decimal, 1})) {
      const bool has_whole_part = size_ > 0;
      plain_[size_++] = '.';
      const bool has_fraction = copy_digits() > 0;
      if (dialect_.decimal == ',' && !(has_whole_part && has_fraction)) return {};
    }
    if (size_ > 0 &&
        (take("e") || take("E") || (signed_exponent_follows() && (take("D") || take("d"))))) {
      plain_[size_++] = 'e';
    }
    size_ += rest_.copy(&plain_[size_], rest_.size());
    const bool stray_point = rest_.find('.') != std::string_view::npos;
    if (size_ == 0 || plain_[0] == '-' || stray_point) return {};
    const std::optional<double> magnitude = parse_plain({plain_.data(), size_});
    return magnitude ? std::optional(scale * *magnitude) : std::nullopt;
  }

 private:
  bool take(std::string_view prefix) {
    if (!rest_.starts_with(prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  bool unwrap(std::string_view before, std::string_view after) {
    if (rest_.size() < before.size() + after.size() || !rest_.ends_with(after) || !take(before)) {
      return false;
    }
    rest_.remove_suffix(after.size());
    return true;
  }

  double take_sign() {
    if (unwrap("(", ")")) return -1;  // as accountants write negatives
    return take("+") || !(take("-") || take("\u2212")) ? 1 : -1;
  }

  double take_percent() {
    if (!rest_.ends_with('%')) return 1;
    rest_ = trimmed(rest_.substr(0, rest_.size() - 1));
    return 0.01;
  }

  /// Fortran's 1.5D+03, unlike the label 3D2.
  bool signed_exponent_follows() const {
    return rest_.size() > 2 && (rest_[1] == '+' || rest_[1] == '-');
  }

  bool take_thousands_mark() {
    if (rest_.empty() || rest_.front() == dialect_.decimal) return false;
    return take(".") || take(",") || take("'") || take("\u2019") || take("\u00A0") ||
           take("\xA0") || take("\u202F") || take("\u2009") ||
           (dialect_.separator != ',' && take(" "));
  }

  std::size_t copy_digits() {
    std::size_t count = 0;
    for (; count < rest_.size() && is_digit(rest_[count]); ++count) {
      plain_[size_ + count] = rest_[count];
    }
    size_ += count;
    rest_.remove_prefix(count);
    return count;
  }

  bool copy_whole_part() {
    const std::size_t leading = copy_digits();
    while (take_thousands_mark()) {
      if (leading == 0 || leading > 3 || plain_[0] == '0' || copy_digits() != 3) return false;
    }
    return true;
  }

  std::string_view rest_;
  Dialect dialect_;
  std::array<char, most_characters + 1> plain_;
  std::size_t size_ = 0;
};

std::optional<double> parse_with_either_mark(std::string_view cell, char separator) {
  const std::optional<double> with_point = parse_number(cell, {separator, '.'});
  if (with_point && std::ranges::none_of(cell, [](char c) { return c == '.' || c == ','; })) {
    return with_point;
  }
  const std::optional<double> with_comma = parse_number(cell, {separator, ','});
  if (with_point && with_comma) return {};
  return with_point ? with_point : with_comma;
}

}  // namespace

std::optional<double> parse_spelt_number(std::string_view cell, Dialect dialect) {
  if (dialect.decimal == 0) return parse_with_either_mark(cell, dialect.separator);
  return Respelling(cell, dialect).value();
}

}  // namespace qcortex::host::tables
