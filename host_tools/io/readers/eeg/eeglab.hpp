#pragma once

#include "host_tools/io/readers/arrays/mat_file.hpp"
#include "host_tools/io/readers/arrays/stored_array.hpp"

namespace qcortex::host {

/// An EEGLAB dataset in memory: a .mat file whose fields are its variables, or those of one
/// struct named EEG.
class EeglabFile {
 public:
  explicit EeglabFile(const std::string& path);

  /// Null if there is none.
  matvar_t* field(const char* name) const;
  /// The .fdt file that holds the samples; empty if the dataset itself does.
  std::string data_path() const;
  /// Samples x channels, with the epochs end to end.
  StoredArray samples() const;
  MatFile& mat() { return mat_; }

 private:
  std::string path_;
  MatFile mat_;
};

}  // namespace qcortex::host
