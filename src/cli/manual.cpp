// A program that writes the man page and the shells' completions into the current folder. The build runs it, so they
// cannot lag behind the commands.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <string_view>

#include "cli/commands.hpp"
#include "core/files.hpp"
#include "nqueens/devices.hpp"

namespace nqueens::cli {
namespace {

using Commands = std::list<Command>;

/// The text with `escape` before each of the `special` characters.
std::string escaped(std::string_view text, std::string_view special, std::string_view escape = "\\") {
  std::string result;
  for (const char character : text) {
    if (special.find(character) != std::string_view::npos) result += escape;
    result += character;
  }
  return result;
}

constexpr std::string_view kPage = R"(.TH NQUEENS 1 "" "nqueens {version}" "User Commands"
.nh
.ad l
.SH NAME
nqueens \- count the solutions of the N\-Queens puzzle on NVIDIA GPUs and CPUs
.SH SYNOPSIS
{synopsis}.B nqueens
[COMMAND] \-\-help | \-\-version
.SH DESCRIPTION
Standard output carries results only; progress, notes and errors go to standard error.
With no command,
.B {default_command}
is meant.
.SH COMMANDS
{commands}.SH EXIT STATUS
.TP
.B 0
Done.
.TP
.B 1
A fault.
.TP
.B 2
Bad input.
.TP
.B 3
Unfinished.
.SH ENVIRONMENT
.TP
.B CUDA_VISIBLE_DEVICES
Which GPUs are seen, and how they are numbered.
.SH SEE ALSO
The manual, in
.I share/doc/nqueens
under the prefix of this installation.
)";

/// Plain text as roff. The empty glyph keeps a leading full stop from reading as a request, and a typed quote must
/// stay straight so that an example can be pasted.
std::string roff(std::string_view text) {
  std::string result = "\\&";
  for (const char character : text) {
    switch (character) {
      case '\\': result += "\\e"; break;
      case '-': result += "\\-"; break;
      case '\'': result += "\\(aq"; break;
      default: result += character;
    }
  }
  return result;
}

std::string man_page(const Commands& commands) {
  std::string synopsis;
  std::string sections;
  for (const Command& command : commands) {
    synopsis += fmt::format(".B nqueens {}\n{}\n.br\n", command.get_name(), roff(command.synopsis));
    sections += fmt::format(".SS nqueens {}\n{}\n", command.get_name(), roff(command.get_description()));
    for (const CLI::Option* option : command.get_options()) {
      sections += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(option->get_name()), roff(value_name(*option)),
                              roff(option->get_description()));
    }
    for (const Example& example : command.examples) {
      sections += fmt::format(".PP\n{}:\n.RS 4\n{}\n.RE\n", roff(example.meaning), roff(example.command));
    }
  }
  return fmt::format(kPage, fmt::arg("version", build_info().version), fmt::arg("synopsis", synopsis),
                     fmt::arg("default_command", commands.front().get_name()), fmt::arg("commands", sections));
}

constexpr std::string_view kBash = R"(_nqueens() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} option=${{COMP_WORDS[COMP_CWORD - 1]}} command={default_command} offer=()
  # Bash cuts --option=value into three words.
  [[ $option != = ]] || option=${{COMP_WORDS[COMP_CWORD - 2]}}
  [[ $word != = ]] || word=
  [[ " {names} " != *" ${{COMP_WORDS[1]}} "* ]] || command=${{COMP_WORDS[1]}}
  case $command,$option,$word in
{cases}  esac
  ((COMP_CWORD > 1)) || offer=(-W '{names} --help --version')
  [[ ${{offer[0]}} != -[df] ]] || compopt -o filenames 2>/dev/null
  mapfile -t COMPREPLY < <(compgen "${{offer[@]}}" -- "$word")
}}
complete -F _nqueens nqueens
)";

constexpr std::string_view kZsh = R"(#compdef nqueens

if ((CURRENT == 2)); then
  local -a subcommands=(
{summaries}    '--help:Show the commands' '--version:Name the build')
  _describe command subcommands
  return
fi

local command={default_command}
if [[ $words[2] == ({names}) ]]; then
  command=$words[2]
  shift words
  ((CURRENT--))
fi
case $command in
{cases}esac
)";

/// Of all commands but the first `skipped`.
std::string names_of(const Commands& commands, std::string_view separator, std::ptrdiff_t skipped = 0) {
  std::vector<std::string_view> names;
  for (const Command& command : commands) names.push_back(command.get_name());
  return fmt::to_string(fmt::join(names.begin() + skipped, names.end(), separator));
}

/// A help text up to its first aside, since a shell shows it on one line.
std::string_view brief(std::string_view help) { return help.substr(0, help.find("; ")); }

/// Help calls every path by one of these names.
bool takes_one_of(const CLI::Option* option, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, option->get_positional() ? option->get_name() : value_name(*option)) > 0;
}
bool takes_file(const CLI::Option* option) { return takes_one_of(option, {"FILE", "FILE...", "PATH"}); }
bool takes_folder(const CLI::Option* option) { return takes_one_of(option, {"DIR", "DIR2", "FOLDER"}); }

/// The arguments of compgen for the option's value.
std::string bash_offer(const Command& command, const CLI::Option* option) {
  if (takes_file(option)) return "-f";
  if (takes_folder(option)) return "-d";
  return fmt::format("-W '{}'", fmt::join(command.offers.at(option), " "));
}

std::string bash_cases(const Command& command) {
  std::string values;
  std::string operands;
  std::string names;
  for (const CLI::Option* option : command.get_options()) {
    if (!option->get_positional()) names += fmt::format("{} ", option->get_name());
    if (option->get_positional() && (takes_file(option) || takes_folder(option))) {
      operands =
          fmt::format("    {0},*, | {0},*,[!-]*) offer=({1}) ;;\n", command.get_name(), bash_offer(command, option));
    } else if (!value_name(*option).empty()) {
      values += fmt::format("    {},{},*) offer=({}) ;;\n", command.get_name(), option->get_name(),
                            bash_offer(command, option));
    }
  }
  return values + operands + fmt::format("    {},*) offer=(-W '{}--help') ;;\n", command.get_name(), names);
}

std::string zsh_word(std::string_view text) { return fmt::format("'{}'", escaped(text, "'", "'\\'")); }

/// The option as _arguments takes it.
std::string zsh_specification(const Command& command, const CLI::Option* option) {
  std::string action =
      command.offers.at(option).empty() ? " " : fmt::format("({})", fmt::join(command.offers.at(option), " "));
  if (takes_file(option)) action = "_files";
  if (takes_folder(option)) action = "_files -/";
  const std::string help = escaped(brief(option->get_description()), "\\[]:");
  if (option->get_positional()) return fmt::format(":{}:{}", help, action);
  if (is_flag(*option)) return fmt::format("{}[{}]", option->get_name(), help);
  return fmt::format("{}{}=[{}]:{}:{}", is_repeatable(*option) ? "*" : "", option->get_name(), help,
                     escaped(value_name(*option), ":"), action);
}

std::string fish_word(std::string_view text) { return fmt::format("'{}'", escaped(text, "\\'")); }

/// The arguments of `complete` for the option.
std::string fish_arguments(const Command& command, const CLI::Option* option) {
  std::string text;
  if (!option->get_positional())
    text = fmt::format(" -l {} -d {}", option->get_name().substr(2), fish_word(brief(option->get_description())));
  if (takes_file(option)) return text + (option->get_positional() ? " -F" : " -rF");
  if (!value_name(*option).empty()) text += " -x";
  if (takes_folder(option)) return text + " -a '(__fish_complete_directories)'";
  if (!command.offers.at(option).empty()) text += fmt::format(" -a '{}'", fmt::join(command.offers.at(option), " "));
  return text;
}

std::string bash_completion(const Commands& commands) {
  std::string cases;
  for (const Command& command : commands) cases += bash_cases(command);
  return fmt::format(kBash, fmt::arg("names", names_of(commands, " ")),
                     fmt::arg("default_command", commands.front().get_name()), fmt::arg("cases", cases));
}

std::string zsh_completion(const Commands& commands) {
  std::string summaries;
  std::string cases;
  for (const Command& command : commands) {
    summaries += fmt::format("    {}\n", zsh_word(fmt::format("{}:{}", command.get_name(), command.summary)));
    cases += fmt::format("  {}) _arguments \\\n", command.get_name());
    for (const CLI::Option* option : command.get_options())
      cases += fmt::format("    {} \\\n", zsh_word(zsh_specification(command, option)));
    cases += "    '--help[Show the options]' ;;\n";
  }
  return fmt::format(kZsh, fmt::arg("names", names_of(commands, "|")),
                     fmt::arg("default_command", commands.front().get_name()), fmt::arg("summaries", summaries),
                     fmt::arg("cases", cases));
}

std::string fish_completion(const Commands& commands) {
  std::string text =
      "complete -c nqueens -l help -d 'Show the help'\n"
      "complete -c nqueens -f\n"
      "complete -c nqueens -n __fish_use_subcommand -l version -d 'Name the build'\n";
  for (const Command& command : commands) {
    text += fmt::format("complete -c nqueens -n __fish_use_subcommand -a {} -d {}\n", command.get_name(),
                        fish_word(command.summary));
    const std::string condition = &command == &commands.front()
                                      ? "not __fish_seen_subcommand_from " + names_of(commands, " ", 1)
                                      : "__fish_seen_subcommand_from " + command.get_name();
    for (const CLI::Option* option : command.get_options()) {
      const std::string arguments = fish_arguments(command, option);
      if (!arguments.empty()) text += fmt::format("complete -c nqueens -n '{}'{}\n", condition, arguments);
    }
  }
  return text;
}

}  // namespace

}  // namespace nqueens::cli

int main() {
  namespace cli = nqueens::cli;
  const cli::Commands commands = cli::make_commands();
  nqueens::write_file("nqueens.1", cli::man_page(commands));
  nqueens::write_file("nqueens.bash", cli::bash_completion(commands));
  nqueens::write_file("_nqueens", cli::zsh_completion(commands));
  nqueens::write_file("nqueens.fish", cli::fish_completion(commands));
}
