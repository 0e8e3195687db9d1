#include "host_tools/io/files/npz.hpp"

#include <boost/locale/encoding_utf.hpp>
#include <cmath>
#include <cstring>

#include "host_tools/io/files/mapped_file.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

using boost::locale::conv::utf_to_utf;

std::string entry_name(const std::string& key) { return key + ".npy"; }

template <class Dense>
auto values_of(Dense& dense) {
  return std::span(dense.data(), static_cast<std::size_t>(dense.size()));
}

}  // namespace

Npz Npz::load(const std::string& path) { return parse(MappedFile(path).bytes(), path); }

Npz Npz::parse(std::string_view bytes, std::string name) {
  Npz archive;
  archive.entries_ = unzip(bytes, name);
  archive.name_ = std::move(name);
  return archive;
}

void Npz::save(const std::string& path, Sync sync) const { write_file(path, serialize(), sync); }

std::string Npz::serialize() const { return zip(entries_); }

void Npz::put_array(const std::string& key, Element element, const Shape& shape,
                    std::string_view data) {
  (entries_[entry_name(key)] = npy_header(element, shape)) += data;
}

void Npz::put_matrix(const std::string& key, const Matrix& values) {
  const Shape shape{static_cast<std::uint64_t>(values.rows()),
                    static_cast<std::uint64_t>(values.cols())};
  put_array(key, float64_element, shape, bytes_of(values));
}

void Npz::put_vector(const std::string& key, const Vector& values) {
  put_array(key, float64_element, {values_of(values).size()}, bytes_of(values));
}

void Npz::put_number(const std::string& key, double value) {
  put_array(key, float64_element, {}, bytes_of(std::span(&value, 1)));
}

void Npz::put_integer(const std::string& key, std::int64_t value) {
  put_array(key, int64_element, {}, bytes_of(std::span(&value, 1)));
}

void Npz::put_bytes(const std::string& key, std::string_view bytes) {
  put_array(key, uint8_element, {bytes.size()}, bytes);
}

void Npz::put_text(const std::string& key, std::string_view text) {
  std::u32string characters = utf_to_utf<char32_t>(text.begin(), text.end());
  if (characters.empty()) characters.push_back(0);  // NumPy's own form of an empty string
  const std::string_view data = bytes_of(characters);
  put_array(key, {'U', data.size()}, {}, data);
}

bool Npz::has(const std::string& key) const { return entries_.contains(entry_name(key)); }

NpyArray Npz::array(const std::string& key) const {
  if (!has(key)) fail("{} has no array named '{}'", name_, key);
  return parse_npy(entries_.at(entry_name(key)), fmt::format("'{}' in {}", key, name_));
}

void Npz::require(bool holds, const std::string& key, std::string_view expected) const {
  if (!holds) fail("'{}' in {} must be {}", key, name_, expected);
}

NpyArray Npz::numbers(const std::string& key, std::size_t axes) const {
  NpyArray stored = array(key);
  require(stored.element.is_number() && stored.shape.size() == axes, key,
          axes == 0 ? "one number" : fmt::format("a {}-D array of numbers", axes));
  return stored;
}

Matrix to_matrix(const NpyArray& stored) {
  if (stored.data.empty()) return {};
  Matrix values(stored.shape[stored.fortran_order ? 1 : 0],
                stored.shape[stored.fortran_order ? 0 : 1]);
  convert(stored.element, stored.data.data(), 1, values_of(values));
  if (stored.fortran_order) return values.transpose();
  return values;
}

Matrix Npz::matrix(const std::string& key) const {
  Matrix values = to_matrix(numbers(key, 2));
  require(values.allFinite(), key, "free of NaN and infinity");
  return values;
}

Vector Npz::vector(const std::string& key) const {
  const NpyArray stored = numbers(key, 1);
  Vector values(stored.count());
  convert(stored.element, stored.data.data(), 1, values_of(values));
  require(values.allFinite(), key, "free of NaN and infinity");
  return values;
}

double Npz::number(const std::string& key) const {
  const NpyArray stored = numbers(key, 0);
  double value = 0;
  convert(stored.element, stored.data.data(), 1, std::span(&value, 1));
  require(std::isfinite(value), key, "finite");
  return value;
}

std::int64_t Npz::integer(const std::string& key) const {
  const NpyArray stored = numbers(key, 0);
  if (stored.element == int64_element) {
    std::int64_t exact = 0;
    std::memcpy(&exact, stored.data.data(), sizeof exact);
    return exact;
  }
  const double value = number(key);
  require(value == std::trunc(value) && std::abs(value) <= 0x1p53, key, "a whole number");
  return static_cast<std::int64_t>(value);
}

std::string_view Npz::bytes(const std::string& key) const {
  const NpyArray stored = numbers(key, 1);
  require(stored.element == uint8_element, key, "an array of uint8");
  return stored.data;
}

std::string Npz::text(const std::string& key) const {
  const NpyArray stored = array(key);
  require(!stored.element.is_number() && !stored.element.big_endian && stored.count() == 1, key,
          "one string");
  std::string text(stored.data);
  if (stored.element.kind == 'U') {
    std::u32string characters(text.size() / sizeof(char32_t), 0);
    std::memcpy(characters.data(), text.data(), text.size());
    text = utf_to_utf<char>(characters);
  }
  text.erase(text.find_last_not_of('\0') + 1);
  return text;
}

}  // namespace qcortex::host
