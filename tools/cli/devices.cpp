#include "sim/report/terminal.hpp"
#include "sim/timing/devices/device.hpp"
#include "tools/cli/request/request_flags.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/support/console/console.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::tools::cli {
namespace {

struct DevicesSettings {
    std::string name;
    std::vector<std::string> changes;
};

void list_devices(sim::report::Terminal& out) {
    for (const std::string& name : sim::devices::builtin_device_names()) {
        const sim::devices::Device device = sim::devices::load_device(name);
        out.write(fmt::format("{:<9}", name), sim::report::Ink::strong);
        out.write(fmt::format("{:<11}", name_of(device.validation)));
        out.wrap(device.description + (name == sim::devices::default_device ? " (the default)" : ""));
    }
    out.gap();
    out.wrap("A device's model was measured against the card, fitted to published figures, or estimated. "
             "'stagesim devices NAME' prints its parameters and their sources.");
}

void describe_device(sim::report::Terminal& out, const sim::devices::Device& device) {
    out.write(device.name + ": ", sim::report::Ink::strong).wrap(device.description);
    out.write(fmt::format("{}: ", name_of(device.validation)), sim::report::Ink::strong)
        .wrap(device.validation_note);
    out.gap();
    for (const sim::devices::DeviceParameter& parameter : sim::devices::device_parameters(device)) {
        out.write(parameter.key, sim::report::Ink::strong).write(" = ").wrap(parameter.value);
        out.write("    ").wrap(parameter.meaning + (parameter.provenance ? "" : " (default)"),
                               sim::report::Ink::faint);
        if (parameter.provenance) {
            out.write(parameter.provenance->is_estimate ? "    estimate: " : "    source: ",
                      sim::report::Ink::cyan);
            out.wrap(parameter.provenance->text);
        }
    }
}

int show_devices(const DevicesSettings& settings) {
    sim::report::Terminal out(console::uses_colour());
    if (!settings.name.empty()) {
        describe_device(out, sim::devices::load_device(settings.name, settings.changes));
    } else if (settings.changes.empty()) {
        list_devices(out);
    } else {
        throw Error("--set changes one device: name it, as in 'stagesim devices h100 --set KEY=VALUE'");
    }
    console::print(out.text());
    return flags::status_clean;
}

} // namespace

flags::Command devices_command() {
    const auto settings = std::make_shared<DevicesSettings>();
    return {.name = "devices",
            .summary = "List the devices, or one's parameters and sources",
            .examples = R"(Examples:
  stagesim devices
  stagesim devices rv730
  stagesim devices my_card.toml --set chip.compute_units=4)",
            .groups = {{"Options",
                        {flags::text_flag("NAME", "", "A built-in device or a TOML file", settings->name),
                         request::set_flag(settings->changes)}}},
            .run = [settings] {
                return show_devices(*settings);
            }};
}

} // namespace stagesim::tools::cli
