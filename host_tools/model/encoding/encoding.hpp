#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host_tools/io/feeds/source.hpp"
#include "host_tools/io/writers/row_writer.hpp"
#include "host_tools/model/encoding/encoder.hpp"
#include "host_tools/model/model.hpp"

namespace qcortex::host {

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

/// One column for each neuron. Null if no codes are wanted.
std::unique_ptr<RowWriter> open_code_writer(const EncodingSettings& settings, int neurons,
                                            SignalInfo layout);

/// The outputs that take a row for each sample of a recording. Either may be null.
struct RowFiles {
  /// With a type for `bare` samples, a path that `takes_bare_rows` gets them.
  RowFiles(const EncodingSettings& settings, int neurons, SignalInfo layout,
           std::optional<Element> bare = {});

  void each(void (RowWriter::*action)()) const;

  std::unique_ptr<RowWriter> codes;
  std::unique_ptr<RowWriter> cleaned;
};

/// Whether `source` needs the model's own whitening, or is white already. The number of columns
/// decides; where both would fit, it is raw unless it is white as it is and not when whitened.
/// Refuses a source that does not fit the model. `name` is the model's.
bool needs_whitening(Source& source, const Model& model, const std::string& name);

/// Refuses a source that cannot be the model's white input.
void check_white_input(const Source& source, const Model& model, const std::string& name);

}  // namespace qcortex::host
