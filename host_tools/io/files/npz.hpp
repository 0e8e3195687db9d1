#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "host_tools/io/files/npy.hpp"
#include "host_tools/io/files/output_file.hpp"
#include "host_tools/io/files/zip.hpp"
#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// The values of an array of numbers with two axes.
Matrix to_matrix(const NpyArray& stored);

/// Named arrays in NumPy's .npz format, which `numpy.load` opens without pickle.
/// Each getter refuses a missing or unsuitable array, naming it and the file.
class Npz {
 public:
  static Npz load(const std::string& path);
  /// `name` is for messages.
  static Npz parse(std::string_view bytes, std::string name);

  void save(const std::string& path, Sync sync = Sync::no) const;
  /// The same arrays always give the same bytes.
  std::string serialize() const;

  void put_matrix(const std::string& key, const Matrix& values);
  void put_vector(const std::string& key, const Vector& values);
  void put_number(const std::string& key, double value);
  void put_integer(const std::string& key, std::int64_t value);
  void put_bytes(const std::string& key, std::string_view bytes);
  /// A string scalar. Bytes that are not UTF-8 are left out.
  void put_text(const std::string& key, std::string_view text);
  /// Any other array, from its values in C order; see `bytes_of`.
  void put_array(const std::string& key, Element element, const Shape& shape,
                 std::string_view data);

  const std::string& name() const { return name_; }
  bool has(const std::string& key) const;
  /// These three take any numeric type, and refuse NaN and infinity.
  Matrix matrix(const std::string& key) const;
  Vector vector(const std::string& key) const;
  double number(const std::string& key) const;
  std::int64_t integer(const std::string& key) const;
  std::string text(const std::string& key) const;
  /// These two views last as long as the archive.
  std::string_view bytes(const std::string& key) const;
  NpyArray array(const std::string& key) const;

 private:
  NpyArray numbers(const std::string& key, std::size_t axes) const;
  void require(bool holds, const std::string& key, std::string_view expected) const;

  std::string name_;
  ZipEntries entries_;
};

}  // namespace qcortex::host
