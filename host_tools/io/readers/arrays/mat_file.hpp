#pragma once

#include <matio.h>

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host_tools/io/readers/arrays/stored_array.hpp"

namespace qcortex::host {

/// An open .mat file. HDF5 is not thread-safe, so opening another waits until this one is closed.
class MatFile {
 public:
  /// `name` is for messages.
  MatFile(const std::string& path, std::string name);
  /// Of a version 5 file, an uncompressed copy that holds only variable `index`, or else all. matio
  /// can read part of a compressed one only by inflating all before it, and tests no checksum.
  static MatFile inflated(const std::string& path, std::optional<std::size_t> index = {});

  bool is_version_5() const;
  const std::vector<Variable>& variables() const { return variables_; }
  /// Of a variable that has no obstacle.
  Element element(std::size_t index) const;
  /// The box of `size` values from `start`, in column-major order.
  std::string read(std::size_t index, std::vector<int> start, std::vector<int> size) const;
  /// `count` values from `first`, in column-major order. It is fast only in version 5.
  std::string read_run(std::size_t index, int first, int count) const;

  /// Reads every variable into memory, for the two functions below.
  void load();
  /// Null if there is none.
  matvar_t* find(std::string_view name) const;
  /// Writes the variables as version 5. `name` is for messages.
  void save(const std::string& path, const std::string& name);

 private:
  struct Close {
    void operator()(mat_t* file) const;
    void operator()(matvar_t* variable) const;
  };

  void check(bool succeeded) const;

  std::unique_lock<std::mutex> lock_;
  std::string name_;
  std::unique_ptr<mat_t, Close> file_;
  std::vector<std::unique_ptr<matvar_t, Close>> handles_;
  std::vector<Variable> variables_;
};

// The contents of loaded MATLAB variables. Each function takes null, or a variable of another
// class, as holding nothing.

/// Nothing unless the class is one of numbers.
std::optional<Element> element_of(matio_classes type);

/// A field of item `index` of a struct array, or null.
matvar_t* field_of(matvar_t* variable, const char* name, std::size_t index = 0);

/// All the real numbers, in column-major order. Sets `element` if there are any.
std::string_view numbers_of(const matvar_t* variable, Element& element);

/// NaN if there is no such number.
double number_of(const matvar_t* variable, std::size_t index = 0);

/// In UTF-8, without padding.
std::string text_of(const matvar_t* variable);

/// These replace the contents of a variable. `values` are not copied.
void set_text(matvar_t* variable, const std::string& text);
void set_numbers(matvar_t* variable, std::vector<std::size_t> shape, bool doubles,
                 const void* values);

}  // namespace qcortex::host
