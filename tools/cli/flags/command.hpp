#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

// The command line as plain data, so that only this module pays for compiling the parser.
namespace stagesim::tools::flags {

struct Flag {
    /// "--json", "-D", or "FILE" for a positional argument.
    std::string name;
    /// What the help shows after the name. A switch has none.
    std::string value;
    std::string help;
    /// Called with each value in turn. An Error that it throws is reported with the flag's name.
    std::function<void(const std::string&)> read;
    bool repeats = false;
    bool is_required = false;
};

struct FlagGroup {
    std::string heading;
    std::vector<Flag> flags;
};

/// Its flags usually point into settings that `run` keeps alive through a shared pointer.
struct Command {
    std::string name;
    std::string summary;
    /// The end of its help.
    std::string examples;
    std::vector<FlagGroup> groups;
    /// Returns the exit status. A command without it needs one of its subcommands.
    std::function<int()> run;
    std::vector<Command> subcommands;
    /// Left out of the help.
    bool is_hidden = false;
    /// If set, it gets the words after "--", which are for another program.
    std::vector<std::string>* passed_on = nullptr;
    /// It gets all the words, since they follow another program's rules.
    bool passes_all_on = false;
};

/// The exit statuses.
inline constexpr int status_clean = 0;
inline constexpr int status_errors_found = 1;
inline constexpr int status_cannot_run = 2;
inline constexpr int status_interrupted = 130;

Flag text_flag(std::string name, std::string value, std::string help, std::string& target);
Flag list_flag(std::string name, std::string value, std::string help, std::vector<std::string>& target);
Flag switch_flag(std::string name, std::string help, bool& target);
Flag required(Flag flag);

/// Reads the words after the program's name and runs the command that they choose, or prints the help or the
/// version. Throws an Error for wrong usage.
int dispatch(const Command& program, const std::string& version, std::span<const std::string> words);

} // namespace stagesim::tools::flags
