#include "tools/cli/request/input_paths.hpp"

#include "sim/inputs/text.hpp"
#include "sim/timing/devices/device.hpp"
#include "tools/cli/request/values.hpp"

#include <stagesim/error.hpp>

#include <set>

namespace stagesim::tools::request {
namespace {

using Paths = std::set<std::filesystem::path>;

/// Adds the array that an argument names, with or without a mark before it and an offset after it.
void add_array(Paths& paths, std::string_view argument) {
    argument = sim::inputs::trim(argument);
    if (argument.starts_with("ro:") || argument.starts_with("wo:")) {
        argument.remove_prefix(argument.find(':') + 1);
    }
    for (const std::string_view path : {argument, argument.substr(0, argument.rfind('@'))}) {
        if (sim::inputs::extension_of(sim::inputs::trim(path)) == ".npy") {
            paths.emplace(sim::inputs::trim(path));
        }
    }
}

void add_device(Paths& paths, const std::string& device, const std::vector<std::string>& changes) {
    if (device.empty()) {
        return;
    }
    try {
        const std::vector<std::string> files = sim::devices::load_device(device, changes).files;
        paths.insert(files.begin(), files.end());
    } catch (const Error&) {
        // The run says what is wrong with it.
        paths.emplace(device);
    }
}

} // namespace

std::vector<std::filesystem::path> input_paths(const Request& request, const LoadedKernel& loaded) {
    const isa::Program& program = loaded.kernel.program();
    Paths paths(program.files_read.begin(), program.files_read.end());
    paths.emplace(request.file);
    for (const std::string& argument : request.arguments) {
        add_array(paths, parse_assignment(argument).value);
    }
    for (const isa::Parameter& parameter : program.parameters) {
        add_array(paths, parameter.default_argument);
    }
    add_device(paths, request.options.device.empty() ? program.default_device : request.options.device,
               request.options.device_changes);
    return {paths.begin(), paths.end()};
}

} // namespace stagesim::tools::request
