#include "host_tools/io/whitening/whitening_file.hpp"

#include <sstream>
#include "host_tools/io/checks/highpass.hpp"
#include "host_tools/io/files/npz.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

constexpr std::int64_t format_version = 2;

}  // namespace

void put_whitening(Npz& archive, const Whitening& whitening, const std::string& prefix) {
  archive.put_integer(prefix + "format_version", format_version);
  archive.put_vector(prefix + "mean", whitening.mean);
  archive.put_matrix(prefix + "whitening", whitening.whitening);
  archive.put_matrix(prefix + "dewhitening", whitening.dewhitening);
  archive.put_vector(prefix + "eigenvalues", whitening.eigenvalues);
  archive.put_integer(prefix + "dropped", whitening.dropped);
  archive.put_integer(prefix + "patch_size", whitening.side);
  archive.put_number(prefix + "window_sd", whitening.window);
  archive.put_integer(prefix + "log", whitening.log ? 1 : 0);
  archive.put_text(prefix + "columns", whitening.columns);
  archive.put_integer(prefix + "samples", static_cast<std::int64_t>(whitening.samples));
  archive.put_integer(prefix + "seed", whitening.seed);
  archive.put_integer(prefix + "highpass", whitening.highpass);
  archive.put_integer(prefix + "bands", whitening.bands);
  if (whitening.deep) archive.put_integer(prefix + "deep", 1);
  // As bytes, since a table's header need not be UTF-8.
  std::string lines;
  for (const std::string& name : whitening.channels) lines += name + '\n';
  if (!lines.empty()) archive.put_bytes(prefix + "channels", lines);
}

bool has_whitening(const Npz& archive, const std::string& prefix) {
  return archive.has(prefix + "whitening");
}

Whitening get_whitening(const Npz& archive, const std::string& prefix) {
  // Users may write the four arrays themselves, so all else is optional.
  const auto integer = [&](const char* key) {
    return archive.has(prefix + key) ? archive.integer(prefix + key) : 0;
  };
  if (integer("format_version") > format_version) {
    fail("{}: its whitening is from a newer release of qcortex", archive.name());
  }
  Whitening result{archive.vector(prefix + "mean"), archive.matrix(prefix + "whitening"),
                   archive.matrix(prefix + "dewhitening"), archive.vector(prefix + "eigenvalues")};
  const Eigen::Index raw = result.mean.size();
  const Eigen::Index kept = result.whitening.rows();
  const std::int64_t side = integer("patch_size");
  const std::int64_t dropped = integer("dropped");
  if (kept == 0 || kept > raw || result.whitening.cols() != raw ||
      result.dewhitening.rows() != raw || result.dewhitening.cols() != kept) {
    fail("{}: for a mean of {} values, whitening must be kept x {} and dewhitening {} x kept",
         archive.name(), raw, raw, raw);
  }
  if (dropped < 0 || dropped > result.eigenvalues.size() - kept) {
    fail("{}: there are fewer eigenvalues than components", archive.name());
  }
  const std::int64_t highpass = integer("highpass");
  if (highpass < 0 || highpass == 1 || highpass > longest_highpass) {
    fail("{}: highpass must be 0, or 2 to {} rows", archive.name(), longest_highpass);
  }
  result.highpass = static_cast<int>(highpass);
  result.bands = integer("bands") == 3 ? 3 : 1;
  if (side < 0 || side > raw || (side != 0 && side * side * result.bands != raw)) {
    fail("{}: a patch size of {} does not give {} pixels", archive.name(), side, raw);
  }
  result.dropped = static_cast<int>(dropped);
  result.side = static_cast<int>(side);
  result.log = integer("log") != 0;
  result.samples = integer("samples");
  result.seed = integer("seed");
  if (archive.has(prefix + "window_sd")) result.window = archive.number(prefix + "window_sd");
  if (archive.has(prefix + "columns")) result.columns = archive.text(prefix + "columns");
  result.deep = integer("deep") != 0;
  if (archive.has(prefix + "channels")) {
    std::istringstream lines{std::string(archive.bytes(prefix + "channels"))};
    for (std::string name; std::getline(lines, name);) result.channels.push_back(name);
  }
  return result;
}

void save_whitening(const Whitening& whitening, const std::string& path) {
  Npz archive;
  put_whitening(archive, whitening);
  archive.save(path);
}

Whitening load_whitening(const std::string& path) {
  const Npz archive = Npz::load(path);
  for (const char* prefix : {"", model_whitening_prefix}) {
    if (has_whitening(archive, prefix)) return get_whitening(archive, prefix);
  }
  fail("{} holds no whitening; 'qcortex whiten' makes one", path);
}

}  // namespace qcortex::host
