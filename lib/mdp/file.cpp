#include "fedq/mdp/file.hpp"

#include <filesystem>

#include "fedq/io/input.hpp"
#include "reader.hpp"

namespace fedq {

LoadedMdp parse_mdp(std::string_view text, std::string_view name, const ModelOptions& options) {
  refuse_other_formats(text, name);
  json::Document document;
  const bool is_discounted = options.discount && *options.discount != 1;
  return build_mdp(read_any_model(document.parse(text, name).object(), is_discounted), options);
}

LoadedMdp load_mdp(const std::string& source, const ModelOptions& options, std::istream& standard_input) {
  std::string text;
  const auto read = [&](std::istream&& stream, std::string_view name) {
    io::read_text(stream, name, std::nullopt, text);
    return parse_mdp(text, name, options);
  };
  if (source == "-") return read(std::istream(standard_input.rdbuf()), "standard input");
  std::error_code ignored;
  if (const auto size = std::filesystem::file_size(source, ignored); size <= limits::text_bytes) text.reserve(size);
  if (std::filesystem::exists(source, ignored)) return read(io::open_input(source), source);
  return {built_in_mdp(source, options)};
}

EpisodicMdp episodic(Mdp mdp) {
  if (mdp.index() != 0) refuse("this needs an episodic model, but the model is discounted; give `horizon` H");
  return std::get<EpisodicMdp>(std::move(mdp));
}

DiscountedMdp discounted(Mdp mdp) {
  if (mdp.index() != 1) refuse("this needs a discounted model, but the model is episodic; give `discount` G");
  return std::get<DiscountedMdp>(std::move(mdp));
}

}  // namespace fedq
