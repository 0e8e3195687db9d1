#pragma once

#include <string>
#include "host_tools/numerics/pca/whitening.hpp"

namespace qcortex::host {

class Npz;

/// A model holds its whitening under keys with this prefix.
inline constexpr const char* model_whitening_prefix = "pca_";

void put_whitening(Npz& archive, const Whitening& whitening, const std::string& prefix = "");
bool has_whitening(const Npz& archive, const std::string& prefix = "");
/// Refuses arrays that do not fit together.
Whitening get_whitening(const Npz& archive, const std::string& prefix = "");

void save_whitening(const Whitening& whitening, const std::string& path);
/// From a whitening file, or from a model that holds one.
Whitening load_whitening(const std::string& path);

}  // namespace qcortex::host
