#pragma once

#include <sndfile.h>

#include <memory>

#include "host_tools/io/readers/late_library.hpp"

#define QCORTEX_SNDFILE(function) QCORTEX_LATE(QCORTEX_SNDFILE_SONAME, function)

namespace qcortex::host {

struct CloseSound {
  void operator()(SNDFILE* sound) const { QCORTEX_SNDFILE(sf_close)(sound); }
};

using Sound = std::unique_ptr<SNDFILE, CloseSound>;

}  // namespace qcortex::host
