#pragma once

#include <string>
#include <variant>

#include "host_tools/io/readers/image_source.hpp"
#include "host_tools/io/readers/input_settings.hpp"
#include "host_tools/io/readers/signal_file.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {

using InputFile = std::variant<ImageFile, SignalFile>;

/// The file is sound, but is not data. In a folder it is a stray.
class NotData : public Error {
 public:
  using Error::Error;
};

/// Tells the format from the file's first bytes or, where a format has no signature, its name.
InputFile open_file(const std::string& path, const InputSettings& settings);

/// Whether the name alone promises an image or a video.
bool has_image_extension(const std::string& path);
/// Whether it promises any binary format of inputs.
bool has_input_extension(const std::string& path);

InputFile open_npy(const std::string& path, const InputSettings& settings);
InputFile open_npz(const std::string& path, const InputSettings& settings);
InputFile open_mat(const std::string& path, const InputSettings& settings);
ImageFile open_tiff(const std::string& path, int bands);
ImageFile open_video(const std::string& path, int bands);
SignalFile open_edf(const std::string& path, const InputSettings& settings);
SignalFile open_eeglab(const std::string& path, const InputSettings& settings);
SignalFile open_sound(const std::string& path, const InputSettings& settings);
SignalFile open_table(const std::string& path, const InputSettings& settings);

}  // namespace qcortex::host
