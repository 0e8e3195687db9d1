#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>

#include "host_tools/cli/command.hpp"
#include "qcortex/engine.hpp"

namespace qcortex::host {
namespace {

constexpr const char* purpose =
    "neurons that learn sparse codes from a stream, in integer arithmetic";
constexpr const char* exit_status =
    "0 done; 1 a comparison is out of tolerance; 2 bad usage or input.";

/// "--output -o"
std::string spellings(const Option& option, const std::string& separator) {
  const auto comma = option.name.find(',');
  const std::string full = "--" + option.name.substr(0, comma);
  return comma == std::string::npos ? full : full + separator + "-" + option.name.substr(comma + 1);
}

std::string roff(const std::string& text) {
  return "\\&" + boost::replace_all_copy(boost::replace_all_copy(text, "\\", "\\e"), "-", "\\-");
}

}  // namespace

std::string version() {
  std::string text = "qcortex " QCORTEX_VERSION "\nkernels:";
  for (int kernel = 0; kernel < kernel_count(); ++kernel) {
    text.append(" ").append(kernel_name(kernel));
  }
  return text + "\n";
}

std::string program_help(const std::vector<Command>& commands) {
  std::string help = fmt::format("qcortex: {}\n\nUsage: qcortex COMMAND [OPTIONS]\n\n", purpose);
  for (const Command& command : commands) {
    help += fmt::format("  {:<9}{}\n", command.name, command.summary);
  }
  return help + fmt::format(
                    "\n'qcortex COMMAND --help' lists a command's options, with an example.\n"
                    "--version, --manual and --completion print the version, the manual page and\n"
                    "the bash completion script.\n\nExit status: {}\n",
                    exit_status);
}

std::string manual_page(const std::vector<Command>& commands) {
  std::string page = fmt::format(
      ".TH QCORTEX 1 \"\" \"qcortex {}\"\n.SH NAME\nqcortex \\- {}\n"
      ".SH SYNOPSIS\n.B qcortex\n.I COMMAND\n[OPTIONS]\n.SH COMMANDS\n",
      QCORTEX_VERSION, purpose);
  for (const Command& command : commands) {
    page += fmt::format(".SS qcortex {} {}\n{}\n", command.name, roff(command.usage),
                        roff(command.summary));
    for (const Option& option : command.options) {
      page += fmt::format(".TP\n\\fB{}\\fR {}\n{}\n", roff(spellings(option, ", ")),
                          roff(option.value), roff(option.help));
      if (!option.fallback.empty()) page += roff("(default " + option.fallback + ")") + "\n";
    }
    page += fmt::format(".PP\nExample:\n.IP\n.EX\n{}\n.EE\n", roff(command.example));
  }
  return page + fmt::format(".SH EXIT STATUS\n{}\n", exit_status);
}

std::string bash_completion(const std::vector<Command>& commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    names += command.name + " ";
    std::string flags = "--help";
    for (const Option& option : command.options) {
      flags += " " + spellings(option, " ");
      if (option.value.find('|') == std::string::npos) continue;
      const std::string choices = boost::replace_all_copy(option.value, "|", " ");
      cases += fmt::format("    {}:{}:*) words='{}' ;;\n", command.name,
                           spellings(option, ":*|" + command.name + ":"), choices);
    }
    cases += fmt::format("    {}:*:-*) words='{}' ;;\n", command.name, flags);
  }
  return fmt::format(
      "_qcortex() {{\n  local word=${{COMP_WORDS[COMP_CWORD]}} words=\n"
      "  case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD-1]}}:$word in\n{}  esac\n"
      "  ((COMP_CWORD == 1)) && words='{}--help --version'\n"
      "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}}\n"
      "complete -o default -F _qcortex qcortex\n",
      cases, names);
}

}  // namespace qcortex::host
