#pragma once

#include <matio.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host_tools/io/files/element.hpp"

// The contents of loaded MATLAB variables. Each function takes null, or a variable of another
// class, as holding nothing.

namespace qcortex::host {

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
