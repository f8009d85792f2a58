#pragma once

#include "fedq/core/error.hpp"
#include "fedq/mdp/file.hpp"

namespace fedq {

/// A model before the options. The horizon of its shape is the length of its step axis.
struct Draft {
  Tables<Rational> tables;
  bool has_step_axis = false;
  std::optional<int> horizon;
  std::optional<Rational> discount;
  std::vector<std::string> notes;
};

/// Applies the options.
LoadedMdp finish(Draft draft, const ModelOptions& options);

/// Runs `load`, and puts `name` in front of any refusal.
auto named(std::string_view name, std::invocable auto load) {
  try {
    return load();
  } catch (const InputError& error) {
    refuse("{}: {}", name, error.what());
  }
}

}  // namespace fedq
