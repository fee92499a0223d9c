#include "tools/cli/request/request_flags.hpp"

#include "sim/inputs/launch_sizes.hpp"
#include "sim/inputs/text.hpp"
#include "tools/cli/request/values.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::tools::request {
namespace {

/// As parse_quantity reads it.
std::string quantity_text(std::uint64_t quantity) {
    constexpr std::uint64_t giga = std::uint64_t{1} << 30U;
    return quantity % giga == 0 ? fmt::format("{}G", quantity / giga) : std::to_string(quantity);
}

flags::Flag argument_flag(std::vector<std::string>& arguments) {
    const auto read = [&arguments](const std::string& text) {
        const std::string name = parse_assignment(text).name;
        for (const std::string& earlier : arguments) {
            if (parse_assignment(earlier).name == name) {
                throw Error(fmt::format("{} is given twice: keep one", name));
            }
        }
        arguments.push_back(text);
    };
    return {"--arg", "NAME=VALUE",
            "A number, zeros:N, fill:N:V, iota:N, random:N,\nlocal:N, 1,2,3, PATH.npy, null, VALUE@K,"
            "\n@OTHER[+K] or image:WxH. NAME may be a member\nor a variable",
            read, true};
}

Acks parse_acks(std::string_view text) {
    if (text != "auto" && text != "automatic" && text != "manual") {
        throw Error(fmt::format("{} is neither auto nor manual", sim::inputs::in_quotes(text)));
    }
    return text == "manual" ? Acks::manual : Acks::automatic;
}

unsigned parse_threads(std::string_view text) {
    constexpr std::uint64_t most_threads = 1024;
    const std::uint64_t threads = sim::inputs::parse_count(text);
    if (threads == 0 || threads > most_threads) {
        throw Error(
            fmt::format("give a number from 1 to {}, or leave the flag out for all cores", most_threads));
    }
    return threads;
}

} // namespace

flags::Flag limit_flag(std::string name, std::string_view help, std::uint64_t& limit) {
    return {std::move(name), "N", fmt::format("{} ({})", help, quantity_text(limit)),
            [&limit](const std::string& text) {
                limit = sim::inputs::parse_quantity(text);
            }};
}

flags::Flag file_flag(Request& request) {
    return required(flags::text_flag("FILE", "", "A .cpp (DSL), .cl, .cu or .sim file", request.file));
}

flags::Flag kernel_flag(Request& request) {
    return flags::text_flag("--kernel", "NAME", "Needed where the file holds several", request.kernel);
}

flags::Flag device_flag(Request& request) {
    return flags::text_flag("--device", "NAME|PATH",
                            "See 'stagesim devices'. Default: the kernel's\nown, else h100; for check, none",
                            request.options.device);
}

flags::Flag set_flag(std::vector<std::string>& changes) {
    return flags::list_flag("--set", "KEY=VALUE", "Change a field of the device", changes);
}

flags::Flag any_output_flag(bool& accepts_any_output) {
    return flags::switch_flag("--any-output", "The fastest is best even if its output differs",
                              accepts_any_output);
}

flags::FlagGroup compiler_flags(Request& request) {
    return {"Compiling",
            {flags::list_flag("-D", "NAME[=VALUE]", "Define a macro", request.defines),
             flags::list_flag("-I", "FOLDER", "Look for headers there", request.include_directories),
             flags::text_flag("--std", "VERSION", "Of OpenCL C or CUDA, such as CL1.2", request.standard)}};
}

flags::FlagGroup launch_flags(Request& request) {
    return {"Launch",
            {flags::text_flag("--global", "X[,Y[,Z]]", "Work-items in all", request.sizes.global),
             flags::text_flag("--local", "X[,Y[,Z]]", "Work-items in a work-group", request.sizes.local),
             flags::text_flag("--offset", "X[,Y[,Z]]", "The global id of the first work-item",
                              request.sizes.offset),
             flags::text_flag("--grid", "X[,Y[,Z]]", "Blocks in all, in CUDA's terms", request.sizes.grid),
             flags::text_flag("--block", "X[,Y[,Z]]", "Threads in a block", request.sizes.block),
             flags::text_flag("--shared", "BYTES", "Dynamic shared memory of a block", request.sizes.shared),
             flags::text_flag("--cluster", "X[,Y[,Z]]", "Blocks in a cluster", request.sizes.cluster),
             argument_flag(request.arguments)}};
}

flags::FlagGroup simulation_flags(Request& request) {
    Options& options = request.options;
    return {
        "Simulation",
        {set_flag(options.device_changes),
         {"--acks", "auto|manual", "Who places wait_ack: the compiler or the kernel",
          [&options](const std::string& text) {
              options.acks = parse_acks(text);
          }},
         {"--schedule", "ORDER", "forward, reverse or random:SEED",
          [&options](const std::string& text) {
              options.schedule = parse_schedule(text);
          }},
         flags::switch_flag("--all-groups", "Time every work-group, not a sample", options.times_all_groups),
         {"--threads", "N", "Default: all cores. Never changes the report",
          [&options](const std::string& text) {
              options.threads = parse_threads(text);
          }}}};
}

flags::FlagGroup verdict_flags(Request& request) {
    Options& options = request.options;
    return {
        "Verdict",
        {{"--suppress", "KIND[:LINE]", "Set such findings aside; also KIND:FILE:LINE",
          [&options](const std::string& text) { options.suppressions.push_back(parse_suppression(text)); },
          true},
         flags::switch_flag("--accept-equal-stores", "Stores of the same value are no race",
                            options.accepts_equal_stores),
         flags::switch_flag("--werror", "Make warnings errors", options.warnings_are_errors),
         {"--budget", "NAME=LIMIT",
          "Fail above cycles=N, conflicts=N or a stall\nreason's share, as in barrier=20%",
          [&options](const std::string& text) { add_budget(options.budgets, text); }, true},
         flags::switch_flag("--advise", "Let 'profile' try changes on a large launch too",
                            options.advises_large_launches),
         {"--no-advice", "", "Do not run again to try fixes and changes", [&options](const std::string&) {
              options.advises = false;
          }}}};
}

flags::FlagGroup limit_flags(Request& request) {
    flags::FlagGroup group{"Limits (N may end in K, M or G)"};
    for (const LimitFlag& limit : limit_table) {
        group.flags.push_back(
            limit_flag(std::string(limit.name), limit.help, request.options.limits.*limit.member));
    }
    return group;
}

} // namespace stagesim::tools::request
