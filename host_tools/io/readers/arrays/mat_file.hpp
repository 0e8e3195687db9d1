#pragma once

#include <matio.h>

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "host_tools/io/readers/arrays/variables.hpp"
#include "host_tools/io/readers/late_library.hpp"

#define QCORTEX_MATIO(function) QCORTEX_LATE(QCORTEX_MATIO_SONAME, function)

namespace qcortex::host {

/// An open .mat file. HDF5 is not thread-safe, so opening another waits until this one is closed.
class MatFile {
 public:
  /// `name` is for messages.
  MatFile(const std::string& path, std::string name);

  bool is_version_5() const;
  const std::vector<Variable>& variables() const { return variables_; }
  /// Of a variable that has no obstacle.
  Element element(std::size_t index) const;
  /// The box of `size` values from `start`, in column-major order.
  std::string read(std::size_t index, std::vector<int> start, std::vector<int> size) const;
  /// `count` values from `first`, in column-major order. It is fast only in version 5.
  std::string read_run(std::size_t index, int first, int count) const;

  /// Reads every variable into memory, for the two functions below. An array of more than
  /// `most_values` means damage.
  void load(std::uint64_t most_values);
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

}  // namespace qcortex::host
