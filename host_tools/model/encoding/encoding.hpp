#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host_tools/io/feeds/source.hpp"
#include "host_tools/io/writers/row_writer.hpp"
#include "host_tools/model/encoding/encoder.hpp"

namespace qcortex::host {

/// Codes have unit variance and heavy tails, so a WAV file gets them scaled below full scale.
inline constexpr float wav_code_scale = 1.0F / 32;

struct EncodingSettings {
  std::string codes = {};           ///< the file to write; empty for none
  std::string reconstruction = {};  ///< likewise
  std::optional<double> sample_rate = {};
  std::optional<int> stride = {};  ///< between the patches of an image
  bool any_scale = false;          ///< whether to encode even input that seems to be in other units
  int threads = 1;
};

/// Where an image's codes lie: `down` lines of `across` patches, after those of earlier images.
struct Grid {
  std::string image;
  Eigen::Index down;
  Eigen::Index across;
};

/// Applies `whitening` first, unless it is null. The reconstruction is in the input's own units.
void encode_signals(std::unique_ptr<SignalSource> source, const Whitening* whitening,
                    Encoder& encoder, const EncodingSettings& settings);

std::vector<Grid> encode_images(const ImageSource& images, const Whitening& whitening,
                                Encoder& encoder, const EncodingSettings& settings);

/// One column for each neuron. It writes nothing if no codes are wanted.
std::unique_ptr<RowWriter> open_code_writer(const EncodingSettings& settings, int neurons,
                                            SignalInfo layout);

}  // namespace qcortex::host
