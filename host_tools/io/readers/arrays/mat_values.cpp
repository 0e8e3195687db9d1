
#include <boost/locale/encoding_utf.hpp>
#include <cmath>

#include "host_tools/io/readers/arrays/mat_file.hpp"
#include "host_tools/io/readers/late_library.hpp"
#include "host_tools/io/readers/text.hpp"

namespace qcortex::host {
namespace {

void replace(matvar_t* variable, matio_classes type, matio_types storage,
             std::vector<std::size_t> shape, const void* values, int options) {
  if (variable == nullptr) return;
  matvar_t* other =
      QCORTEX_MATIO(Mat_VarCreate)(variable->name, type, storage, static_cast<int>(shape.size()),
                                   shape.data(), const_cast<void*>(values), options);
  if (other == nullptr) throw std::bad_alloc();
  std::swap(*variable, *other);
  QCORTEX_MATIO(Mat_VarFree)(other);
}

}  // namespace

std::optional<Element> element_of(matio_classes type) {
  if (type == MAT_C_DOUBLE) return float64_element;
  if (type == MAT_C_SINGLE) return float32_element;
  if (type < MAT_C_INT8 || type > MAT_C_UINT64) return {};
  const int rank = type - MAT_C_INT8;  // the file format orders them int8, uint8, int16...
  return Element{rank % 2 == 0 ? 'i' : 'u', std::size_t{1} << rank / 2};
}

matvar_t* field_of(matvar_t* variable, const char* name, std::size_t index) {
  if (variable == nullptr || variable->class_type != MAT_C_STRUCT || variable->data == nullptr) {
    return nullptr;
  }
  std::size_t count = 1;
  for (int axis = 0; axis < variable->rank; ++axis) count *= variable->dims[axis];
  return index < count ? QCORTEX_MATIO(Mat_VarGetStructFieldByName)(variable, name, index)
                       : nullptr;
}

std::string_view numbers_of(const matvar_t* variable, Element& element) {
  if (variable == nullptr || variable->data == nullptr || variable->isComplex != 0) return {};
  const std::optional<Element> found = element_of(variable->class_type);
  if (!found) return {};
  element = *found;
  return {static_cast<const char*>(variable->data), variable->nbytes};
}

double number_of(const matvar_t* variable, std::size_t index) {
  Element element = float64_element;
  const std::string_view bytes = numbers_of(variable, element);
  double value = NAN;
  if (index < bytes.size() / element.size) {
    convert(element, &bytes[index * element.size], 1, std::span(&value, 1));
  }
  return value;
}

std::string text_of(const matvar_t* variable) {
  if (variable == nullptr || variable->class_type != MAT_C_CHAR || variable->data == nullptr) {
    return {};
  }
  std::string text(static_cast<const char*>(variable->data), variable->nbytes);
  if (variable->data_type == MAT_T_UINT16 || variable->data_type == MAT_T_UTF16) {
    const auto* units = static_cast<const char16_t*>(variable->data);
    text = boost::locale::conv::utf_to_utf<char>(units, units + text.size() / 2);
  }
  return as_utf8(trimmed(text.c_str()));
}

void set_text(matvar_t* variable, const std::string& text) {
  const std::size_t length = boost::locale::conv::utf_to_utf<char32_t>(text).size();
  replace(variable, MAT_C_CHAR, MAT_T_UTF8, {length > 0 ? 1U : 0U, length}, text.c_str(), 0);
}

void set_numbers(matvar_t* variable, std::vector<std::size_t> shape, bool doubles,
                 const void* values) {
  replace(variable, doubles ? MAT_C_DOUBLE : MAT_C_SINGLE, doubles ? MAT_T_DOUBLE : MAT_T_SINGLE,
          std::move(shape), values, MAT_F_DONT_COPY_DATA);
}

}  // namespace qcortex::host
