#include "tools/cli/request/command_line.hpp"

#include "sim/inputs/launch_sizes.hpp"
#include "tools/cli/request/digest.hpp"
#include "tools/cli/request/request_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stagesim::tools::request {
namespace {

std::string for_shell(std::string_view word) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("_-+=:,./@%").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) {
        return std::string(word);
    }
    std::string quoted = "'";
    for (const char letter : word) {
        quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    }
    return quoted + "'";
}

std::string schedule_word(const Schedule& schedule) {
    if (schedule.order == Schedule::Order::random) {
        return fmt::format("random:{}", schedule.seed);
    }
    return schedule.order == Schedule::Order::reverse ? "reverse" : "";
}

std::string suppression_word(const Suppression& suppression) {
    if (suppression.line == 0) {
        return suppression.kind;
    }
    return fmt::format("{}:{}{}{}", suppression.kind, suppression.file, suppression.file.empty() ? "" : ":",
                       suppression.line);
}

} // namespace

std::string command_line(std::string_view subcommand, const Request& request,
                         const std::vector<std::string>& more) {
    const Options& options = request.options;
    std::vector<std::string> words{"stagesim", std::string(subcommand), request.file};
    const auto add = [&](std::string_view flag, const std::string& value) {
        if (!value.empty()) {
            words.insert(words.end(), {std::string(flag), value});
        }
    };
    const auto add_each = [&](std::string_view flag, const std::vector<std::string>& values) {
        std::ranges::for_each(values, [&](const std::string& value) { add(flag, value); });
    };
    add("--kernel", request.kernel);
    add_each("-D", request.defines);
    add_each("-I", request.include_directories);
    add("--std", request.standard);
    for (const auto& [flag, text] : sim::inputs::size_flags) {
        add(flag, request.sizes.*text);
    }
    add_each("--arg", request.arguments);
    add("--device", options.device);
    add_each("--set", options.device_changes);
    add("--acks", options.acks == Acks::manual ? "manual" : "");
    add("--schedule", schedule_word(options.schedule));
    for (const Suppression& suppression : options.suppressions) {
        add("--suppress", suppression_word(suppression));
    }
    words.insert(words.end(), options.accepts_equal_stores ? 1 : 0, "--accept-equal-stores");
    for (const LimitFlag& limit : limit_table) {
        const std::uint64_t value = options.limits.*limit.member;
        add(limit.name, value == Limits{}.*limit.member ? "" : std::to_string(value));
    }
    words.insert(words.end(), more.begin(), more.end());
    std::ranges::transform(words, words.begin(), for_shell);
    return fmt::format("{}", fmt::join(words, " "));
}

std::string variant_of(Request request) {
    const Options& options = request.options;
    std::ranges::sort(request.arguments);
    const std::string text = fmt::format(
        "{}", std::make_tuple(request.file, request.defines, request.include_directories, request.standard,
                              request.arguments, options.device_changes, static_cast<int>(options.acks),
                              static_cast<int>(options.schedule.order), options.schedule.seed));
    constexpr std::size_t digits = 8;
    return digest(text).substr(0, digits);
}

} // namespace stagesim::tools::request
