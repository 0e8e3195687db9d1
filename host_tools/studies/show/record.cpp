#include "host_tools/studies/show/record.hpp"

#include <cstring>

#include "host_tools/support/error.hpp"

namespace qcortex::host {

using Eigen::Index;

bool LearningRecord::leads_to(const Matrix& model_weights) const {
  if (model_weights.rows() != neurons || model_weights.cols() != inputs) return false;
  const Vector last = weights.bottomRows(1).transpose().cast<double>();
  return last.normalized().dot(model_weights.reshaped<Eigen::RowMajor>().normalized()) > 0.8;
}

bool is_record(const Npz& file) { return file.has("steps") && !file.has("state"); }

LearningRecord read_record(const Npz& file) {
  if (!is_record(file)) fail("{} is not a record from 'qcortex learn'", file.name());
  if (const auto version = file.integer("format_version"); version > 1) {
    fail("{} is from a newer qcortex (record format {})", file.name(), version);
  }
  const Vector patches = file.vector("patches");
  const Vector updates = file.vector("updates");
  const Shape shape = file.array("weights").shape;
  const auto snapshots = [&](const std::string& key) {
    const NpyArray array = file.array(key);
    if (array.element != float32_element || array.fortran_order || array.shape != shape ||
        shape.size() != 3 || array.count() == 0 || static_cast<Index>(shape[0]) != patches.size() ||
        updates.size() != patches.size()) {
      fail("{}: '{}' is not a float32 matrix for each snapshot", file.name(), key);
    }
    Rows values(patches.size(), static_cast<Index>(shape[1] * shape[2]));
    std::memcpy(values.data(), array.data.data(), values.size() * sizeof(float));
    return values;
  };
  Rows weights = snapshots("weights");
  return {file.name(),
          file.text("settings"),
          static_cast<Index>(shape[1]),
          static_cast<Index>(shape[2]),
          patches,
          updates,
          std::move(weights),
          snapshots("steps")};
}

}  // namespace qcortex::host
