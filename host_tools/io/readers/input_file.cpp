#include "host_tools/io/readers/input_file.hpp"

#include "host_tools/io/files/mapped_file.hpp"
#include "host_tools/io/readers/images/still.hpp"
#include "host_tools/io/readers/text.hpp"

namespace qcortex::host {
namespace {

using namespace std::string_view_literals;

bool names_still(std::string_view extension) {
  return is_one_of(extension,
                   {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".pbm", ".pgm", ".ppm", ".pnm"});
}

bool names_van_hateren(std::string_view extension) {
  return is_one_of(extension, {".iml", ".imc"});
}

bool names_video(std::string_view extension) {
  return is_one_of(
      extension, {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".mts", ".m2ts",
                  ".wmv", ".flv", ".ogv", ".3gp", ".y4m", ".gif", ".bmp", ".webp"});
}

bool names_sound(std::string_view extension) {
  return is_one_of(extension, {".wav", ".w64", ".rf64", ".flac", ".aif", ".aiff", ".ogg"});
}

/// These start as TIFF files do, but their first page is only a preview.
bool names_camera_raw(std::string_view extension) {
  return is_one_of(extension, {".dng", ".nef", ".nrw", ".cr2", ".arw", ".pef", ".srw"});
}

bool names_spreadsheet(std::string_view extension) {
  return is_one_of(extension, {".xlsx", ".xls", ".ods"});
}

bool starts_as_tiff(std::string_view bytes) {
  return is_one_of(bytes.substr(0, 4), {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv});
}

bool starts_as_pnm(std::string_view bytes) {
  return is_one_of(bytes.substr(0, 2), {"P1", "P2", "P3", "P4", "P5", "P6"});
}

}  // namespace

bool has_image_extension(const std::string& path) {
  const std::string extension = extension_of(path);
  return names_still(extension) || names_van_hateren(extension) || names_video(extension);
}

bool has_input_extension(const std::string& path) {
  const std::string extension = extension_of(path);
  return has_image_extension(path) || names_sound(extension) || names_spreadsheet(extension) ||
         is_one_of(extension, {".npy", ".npz", ".mat", ".edf", ".bdf", ".set", ".fdt"});
}

InputFile open_file(const std::string& path, const InputSettings& settings) {
  const MappedFile file(path);
  const std::string_view bytes = file.bytes();
  const std::string extension = extension_of(path);
  const int bands = settings.colour ? 3 : 1;
  if (bytes.empty()) fail("{} is empty", path);
  if (names_van_hateren(extension)) return open_still(path, decode_van_hateren, bands);
  if (names_camera_raw(extension)) {
    throw NotData(path + " is a camera's raw file; export it as 16-bit TIFF");
  }
  if (bytes.starts_with("\x89PNG")) return open_still(path, decode_png, bands);
  if (bytes.starts_with("\xFF\xD8\xFF")) return open_still(path, decode_jpeg, bands);
  if (starts_as_tiff(bytes)) return open_tiff(path, bands);
  if (bytes.starts_with("\x93NUMPY") || extension == ".npy") return open_npy(path, settings);
  if (names_still(extension)) {
    // A table may start with "P3" too, so this signature counts only under an image's name.
    if (starts_as_pnm(bytes)) return open_still(path, decode_pnm, bands);
    fail("{} is named as an image, but is not a PNG, JPEG, TIFF or PNM file", path);
  }
  if (extension == ".npz") return open_npz(path, settings);
  if (extension == ".mat") return open_mat(path, settings);
  if (names_video(extension)) return open_video(path, bands);
  if (names_sound(extension)) return open_sound(path, settings);
  if (is_one_of(extension, {".edf", ".bdf"}) || (extension == ".rec" && bytes.starts_with("0   ")))
    return open_edf(path, settings);
  if (extension == ".set") return open_eeglab(path, settings);
  if (extension == ".fdt")
    throw NotData(path + " holds bare samples; give the .set file that describes them, or `dim`");
  if (is_one_of(extension, {".fif", ".vhdr", ".vmrk", ".gdf", ".cnt", ".xdf"}))
    throw NotData(path +
                  " is in an EEG format that is not read; export it as EDF or as EEGLAB's .set");
  if (names_spreadsheet(extension)) {
    throw NotData(path + " is a spreadsheet; save the sheet as CSV");
  }
  return open_table(path, settings);
}

}  // namespace qcortex::host
