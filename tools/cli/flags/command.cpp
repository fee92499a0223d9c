#include "tools/cli/flags/command.hpp"

#include <stagesim/error.hpp>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>

namespace stagesim::tools::flags {
namespace {

constexpr std::size_t help_column = 28;

void add_flag(CLI::App& app, const Flag& flag, const std::string& heading) {
    const auto read_all = [&flag](const CLI::results_t& values) {
        if (values.size() > 1 && !flag.repeats) {
            throw Error(fmt::format("{} is given twice: keep one", flag.name));
        }
        for (const std::string& value : values) {
            if (flag.name.starts_with('-') && value.starts_with("--")) {
                throw Error(fmt::format("{} needs its {} before {}", flag.name, flag.value, value));
            }
            try {
                flag.read(value);
            } catch (const Error& error) {
                throw Error(fmt::format("{}: {}", flag.name, error.what()));
            }
        }
        return true;
    };
    const bool is_positional = !flag.name.starts_with('-');
    CLI::Option* option = nullptr;
    if (flag.value.empty() && !is_positional) {
        option =
            app.add_flag_callback(flag.name, [&flag] { flag.read({}); }, flag.help)->disable_flag_override();
    } else {
        option =
            app.add_option(flag.name, read_all, flag.help)->option_text(is_positional ? " " : flag.value);
    }
    if (flag.repeats || !(is_positional || flag.value.empty())) {
        option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }
    if (flag.repeats && is_positional) {
        option->expected(1, -1)->allow_extra_args();
    }
    option->required(flag.is_required)->group(heading);
}

void describe(CLI::App& app, const Command& command) {
    app.footer(command.examples);
    app.allow_extras();
    app.require_subcommand(0, 1);
    for (const FlagGroup& group : command.groups) {
        for (const Flag& flag : group.flags) {
            add_flag(app, flag, group.heading);
        }
    }
    for (const Command& subcommand : command.subcommands) {
        describe(*app.add_subcommand(subcommand.name, subcommand.summary)
                      ->group(subcommand.is_hidden ? "" : "Commands"),
                 subcommand);
    }
}

/// The innermost command that the words named.
struct Choice {
    const CLI::App* app;
    const Command* command;
    std::string path;
};

Choice chosen(const CLI::App& app, const Command& command, const std::string& path) {
    for (const Command& subcommand : command.subcommands) {
        if (const CLI::App* inner = app.get_subcommand(subcommand.name); inner->parsed()) {
            return chosen(*inner, subcommand, path + " " + subcommand.name);
        }
    }
    return {&app, &command, path};
}

[[noreturn]] void refuse_usage(const Choice& choice, std::string_view cause) {
    throw Error(fmt::format("{}; see '{} --help'", cause, choice.path));
}

void refuse_stray_words(const CLI::App& app, const Choice& choice) {
    if (choice.app != &app && app.remaining_size() > 0) {
        refuse_usage(choice, fmt::format("the command comes first: start with '{}'", choice.path));
    }
    for (const std::string& word : app.remaining(true)) {
        if (word == "--") {
            continue;
        }
        const char* const kind = choice.command->run ? "unexpected argument" : "unknown command";
        refuse_usage(choice, fmt::format("{} '{}'", word.starts_with('-') ? "unknown flag" : kind, word));
    }
}

std::span<const std::string> without_passed_words(const Command& program,
                                                  std::span<const std::string> words) {
    const auto command =
        std::ranges::find(program.subcommands, words.empty() ? "" : words.front(), &Command::name);
    if (command == program.subcommands.end()) {
        return words;
    }
    if (command->passed_on == nullptr) {
        return words.first(1 + without_passed_words(*command, words.subspan(1)).size());
    }
    if (command->passes_all_on && words.size() > 1 && words[1] != "--help" && words[1] != "-h") {
        command->passed_on->assign(words.begin() + 1, words.end());
        return words.first(1);
    }
    const auto dashes = std::ranges::find(words, "--");
    command->passed_on->assign(dashes == words.end() ? dashes : dashes + 1, words.end());
    return {words.begin(), dashes};
}

} // namespace

Flag text_flag(std::string name, std::string value, std::string help, std::string& target) {
    return {std::move(name), std::move(value), std::move(help), [&target](const std::string& text) {
                if (text.empty()) {
                    throw Error("its value is empty");
                }
                target = text;
            }};
}

Flag list_flag(std::string name, std::string value, std::string help, std::vector<std::string>& target) {
    const auto append = [&target](const std::string& text) {
        target.push_back(text);
    };
    return {std::move(name), std::move(value), std::move(help), append, true};
}

Flag switch_flag(std::string name, std::string help, bool& target) {
    return {std::move(name), "", std::move(help), [&target](const std::string&) {
                target = true;
            }};
}

Flag required(Flag flag) {
    flag.is_required = true;
    return flag;
}

int dispatch(const Command& program, const std::string& version, std::span<const std::string> words) {
    words = without_passed_words(program, words);
    CLI::App app(program.summary, program.name);
    app.get_formatter()->column_width(help_column);
    app.set_version_flag("--version", program.name + " " + version);
    describe(app, program);
    std::vector<std::string> last_first(words.rbegin(), words.rend());
    if (!words.empty() && words.front() == "help") {
        last_first.back() = "--help";
    }
    try {
        app.parse(last_first);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ArgumentMismatch& error) {
        const std::string_view cause = error.what();
        refuse_usage(chosen(app, program, program.name),
                     cause.ends_with("missing") ? fmt::format("{} needs a value", words.back()) : cause);
    } catch (const CLI::ParseError& error) {
        const Choice choice = chosen(app, program, program.name);
        refuse_stray_words(app, choice);
        refuse_usage(choice, error.what());
    }
    const Choice choice = chosen(app, program, program.name);
    refuse_stray_words(app, choice);
    if (!choice.command->run) {
        const std::string parent = choice.app == &app ? "" : program.name;
        fmt::print(stderr, "{}", choice.app->help(parent));
        return status_cannot_run;
    }
    return choice.command->run();
}

} // namespace stagesim::tools::flags
