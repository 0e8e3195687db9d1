#include "host_tools/io/readers/arrays/mat_file.hpp"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>

#include "host_tools/io/readers/arrays/mat_elements.hpp"
#include "host_tools/io/readers/late_library.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

std::mutex matio_mutex;
std::string first_complaint;  // matio has one log for the whole process

void on_log(int level, char* message) {
  const std::string_view text = message;
  if (level <= MATIO_LOG_LEVEL_CRITICAL && first_complaint.empty())
    first_complaint = text.substr(0, text.find('\n'));
}

std::string obstacle_of(const matvar_t& variable) {
  if (variable.class_type == MAT_C_CELL) return "a cell array";
  if (variable.class_type == MAT_C_STRUCT) return "a struct";
  if (variable.class_type == MAT_C_CHAR) return "text";
  if (variable.class_type == MAT_C_SPARSE) return "sparse";
  if (!element_of(variable.class_type) || variable.name == nullptr || *variable.name == 0 ||
      variable.rank < 2)
    return "an object";
  if (variable.isComplex != 0) return "complex";
  for (int axis = 0; axis < variable.rank; ++axis) {
    if (variable.dims[axis] > INT_MAX) return "over the limit of 2147483647 along one axis";
  }
  return {};
}

/// matio misreads the class as h5py writes it, so version 7.3 files from Python have none. HDF5
/// converts any numbers to double. MATLAB's own objects have none either, but are a few handles.
void assume_numbers(matvar_t& variable) {
  constexpr std::size_t most_handles = 6;
  if (variable.class_type != MAT_C_EMPTY || variable.rank < 2) return;
  if (variable.dims[0] == 1 && variable.dims[1] <= most_handles) return;
  variable.class_type = MAT_C_DOUBLE;
  variable.data_type = MAT_T_DOUBLE;
  variable.data_size = sizeof(double);
}

/// The fields of a struct, or the cells of a cell array.
std::span<matvar_t*> items_of(const matvar_t& variable) {
  const bool has_items = variable.class_type == MAT_C_STRUCT || variable.class_type == MAT_C_CELL;
  if (!has_items || variable.data == nullptr) return {};
  return {static_cast<matvar_t**>(variable.data), variable.nbytes / sizeof(void*)};
}

/// matio cannot write objects and functions, so they become empty arrays. Says how many there were.
int clear_objects(matvar_t* variable) {
  if (variable == nullptr) return 0;
  const matio_classes type = variable->class_type;
  if (type == MAT_C_EMPTY || variable->rank < 2) {  // as it reads some empty arrays of version 7.3
    set_numbers(variable, {0, 0}, true, nullptr);
    return 0;
  }
  if (type == MAT_C_OBJECT || type == MAT_C_FUNCTION || type == MAT_C_OPAQUE) {
    set_numbers(variable, {0, 0}, true, nullptr);
    return 1;
  }
  int count = 0;
  for (matvar_t* item : items_of(*variable)) count += clear_objects(item);
  return count;
}

}  // namespace

void MatFile::Close::operator()(mat_t* file) const { QCORTEX_MATIO(Mat_Close)(file); }
void MatFile::Close::operator()(matvar_t* variable) const { QCORTEX_MATIO(Mat_VarFree)(variable); }

MatFile::MatFile(const std::string& path, std::string name)
    : lock_(matio_mutex), name_(std::move(name)) {
  MatElements(path, name_).check_sizes();
  first_complaint.clear();
  QCORTEX_MATIO(Mat_LogInitFunc)("qcortex", on_log);
  file_.reset(QCORTEX_MATIO(Mat_Open)(path.c_str(), MAT_ACC_RDONLY));
  check(file_ != nullptr);
  while (matvar_t* handle = QCORTEX_MATIO(Mat_VarReadNextInfo)(file_.get())) {
    handles_.emplace_back(handle);
    if (!is_version_5()) assume_numbers(*handle);
    Variable variable{handle->name != nullptr ? handle->name : "", {}, obstacle_of(*handle)};
    if (variable.obstacle.empty()) variable.shape.assign(handle->dims, handle->dims + handle->rank);
    variables_.push_back(std::move(variable));
  }
  check(!variables_.empty());
}

MatFile MatFile::inflated(const std::string& path, std::optional<std::size_t> index) {
  const MatElements elements(path, path);
  if (elements.empty()) return {path, path};
  Spool plain(path, 0);
  elements.extract(index, plain);
  return {plain.path(), path};
}

void MatFile::check(bool succeeded) const {
  if (succeeded) return;
  fail("{} is damaged, cut short or not a MATLAB file{}{}", name_,
       first_complaint.empty() ? "" : ": ", first_complaint);
}

bool MatFile::is_version_5() const {
  return QCORTEX_MATIO(Mat_GetVersion)(file_.get()) == MAT_FT_MAT5;
}

Element MatFile::element(std::size_t index) const {
  return element_of(handles_[index]->class_type).value_or(uint8_element);
}

std::string MatFile::read(std::size_t index, std::vector<int> start, std::vector<int> size) const {
  std::size_t bytes = element(index).size;
  for (const int extent : size) bytes *= extent;
  std::string values(bytes, 0);
  std::vector<int> steps(size.size(), 1);
  first_complaint.clear();
  const int status = QCORTEX_MATIO(Mat_VarReadData)(
      file_.get(), handles_[index].get(), values.data(), start.data(), steps.data(), size.data());
  check(status == 0 && first_complaint.empty());
  return values;
}

std::string MatFile::read_run(std::size_t index, int first, int count) const {
  std::string values(count * element(index).size, 0);
  first_complaint.clear();
  const int status = QCORTEX_MATIO(Mat_VarReadDataLinear)(file_.get(), handles_[index].get(),
                                                          values.data(), first, 1, count);
  check(status == 0 && first_complaint.empty());
  return values;
}

void MatFile::load() {
  QCORTEX_MATIO(Mat_Rewind)(file_.get());
  for (auto& handle : handles_) {
    handle.reset(QCORTEX_MATIO(Mat_VarReadNext)(file_.get()));
    check(handle != nullptr);
  }
}

matvar_t* MatFile::find(std::string_view name) const {
  const auto found = std::ranges::find(variables_, name, &Variable::name);
  return found == variables_.end() ? nullptr : handles_[found - variables_.begin()].get();
}

void MatFile::save(const std::string& path, const std::string& name) {
  const std::unique_ptr<mat_t, Close> copy(QCORTEX_MATIO(Mat_CreateVer)(
      path.c_str(), "MATLAB 5.0 MAT-file, written by qcortex", MAT_FT_MAT5));
  int objects = 0;
  for (std::size_t index = 0; index < handles_.size(); ++index) {
    if (variables_[index].name.empty()) continue;  // the innards of objects
    objects += clear_objects(handles_[index].get());
    errno = 0;  // matio takes no notice of a full disk
    if (!copy ||
        QCORTEX_MATIO(Mat_VarWrite)(copy.get(), handles_[index].get(), MAT_COMPRESSION_NONE) != 0 ||
        errno == ENOSPC || errno == EFBIG || errno == EDQUOT) {
      fail("cannot write {}: {}", name, errno != 0 ? std::strerror(errno) : first_complaint);
    }
  }
  if (objects > 0)
    note(fmt::format("{}: {} MATLAB objects could not be copied, and are empty", name, objects));
}

}  // namespace qcortex::host
