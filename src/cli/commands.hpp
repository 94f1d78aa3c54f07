// The commands as CLI11 declares and parses them. The help, the man page and the completions are all made from these.
#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <functional>
#include <list>
#include <map>

#include "cli/arguments.hpp"

namespace nqueens::cli {

struct Example {
  std::string_view command;
  std::string_view meaning;
};

struct Command : CLI::App {
  /// Takes an option's name and one of its values. CLI11's own conversions are too lenient: they read 010 as eight.
  using Store = std::function<void(const std::string&, const std::string&)>;

  Command(const char* name, const char* description) : CLI::App(description, name) {}

  CLI::Option* flag(const std::string& name, const std::string& help, bool& target);
  /// `syntax` is "--threads T", or for an operand just its name.
  CLI::Option* option(std::string_view syntax, const std::string& help, const Store& store,
                      std::vector<std::string_view> words = {});

  /// One line, without a full stop.
  std::string_view summary;
  /// What follows the name in a usage line.
  std::string_view synopsis;
  std::vector<Example> examples;
  /// The values that a shell should offer for an option.
  std::map<const CLI::Option*, std::vector<std::string_view>> offers;
  Status (*run)(const Arguments&) = nullptr;
  Arguments arguments;
};

/// Every command, in the order of the help. The first runs when none is named.
std::list<Command> make_commands();

inline bool is_flag(const CLI::Option& option) { return option.get_expected_max() == 0; }
inline bool is_repeatable(const CLI::Option& option) {
  return option.get_multi_option_policy() == CLI::MultiOptionPolicy::TakeAll;
}
/// What stands for the option's value in help. Empty for a flag or an operand.
inline std::string value_name(const CLI::Option& option) { return option.get_option_text(); }

}  // namespace nqueens::cli
