#include "tools/runtime/server/connection.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::tools::server {

template <std::size_t kind>
nlohmann::json Connection::answer_by_kind(std::size_t wanted, const nlohmann::json& request) {
    if constexpr (kind == std::variant_size_v<protocol::Request>) {
        throw Error("the program's runtime is of another version of stagesim: build the program again");
    } else if (kind != wanted) {
        return answer_by_kind<kind + 1>(wanted, request);
    } else {
        const auto typed = request.get<std::variant_alternative_t<kind, protocol::Request>>();
        if constexpr (requires { typed.command; }) {
            last_site_ = typed.command.site;
        }
        return answer(typed);
    }
}

bool Connection::serve() {
    const std::optional<std::string> frame = channel_.receive_frame();
    if (!frame) {
        return false;
    }
    const nlohmann::json message = nlohmann::json::from_msgpack(*frame);
    const nlohmann::json reply = answer_by_kind(message.at(0), message.at(1));
    // After Ctrl-C the launch is only half done, and the program must not go on with that.
    return process_.options.monitor->stop_requested || channel_.send_frame(protocol::pack(reply));
}

protocol::DeviceDescription Connection::answer(const protocol::Hello& request) {
    process_.is_cuda = request.is_cuda;
    const sim::devices::Device& device = process_.device;
    return {.name = device.name,
            .description = device.description,
            .compute_capability = sim::devices::cuda_target(device),
            .compute_units = device.chip_compute_units,
            .wavefront_width = device.chip_wavefront_width,
            .clock_mhz = device.chip_clock_mhz,
            .dram_gigabytes_per_second = device.dram_gigabytes_per_second,
            .memory_bytes = process_.options.limits.buffer_bytes,
            .l2_bytes = device.l2_bytes,
            .constant_bytes = device.limits_constant_bytes,
            .parameter_bytes = device.limits_parameter_bytes,
            .most_groups = {device.limits_grid_x, device.limits_grid_y, device.limits_grid_z},
            .group_items = device.residency_group_items,
            .group_z = device.limits_group_z,
            .group_local_bytes = device.local_group_bytes,
            .reserved_local_bytes = device.local_reserved_bytes,
            .unit_local_bytes = device.local_bytes,
            .unit_registers = device.residency_registers,
            .unit_groups = device.residency_groups,
            .unit_wavefronts = device.residency_wavefronts};
}

protocol::Acknowledged Connection::answer(const protocol::DefineSite& request) {
    process_.sites.define(request);
    return {};
}

protocol::Done Connection::answer(const protocol::PlaceMark& request) {
    return process_.timeline.add(request.command, Timeline::Engine::none, 0).done;
}

protocol::Acknowledged Connection::answer(const protocol::Wait& request) {
    process_.timeline.wait(request.marks);
    return {};
}

protocol::Acknowledged Connection::answer(const protocol::NoteTimeRead& /*request*/) {
    process_.verdict.add_note(
        process_.profiles
            ? "The times that the program read from its events are predictions. Those of copies are rough "
              "estimates, and the host's own clocks tell only how long the simulation took."
            : "The times that the program read from its events mean nothing: --profile makes them "
              "predictions.");
    return {};
}

protocol::Acknowledged Connection::answer(const protocol::NoteHandled& request) {
    commands_.failures.excuse(request);
    return {};
}

protocol::Acknowledged Connection::answer(const protocol::Refuse& request) {
    throw Error(fmt::format("{} is not supported, and the program needs it in {}", request.feature,
                            process_.sites.describe(request.site)));
}

} // namespace stagesim::tools::server
