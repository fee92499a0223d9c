#include "isa/program/compute_capability.hpp"
#include "isa/program/setting_names.hpp"
#include "sim/findings/kind.hpp"
#include "sim/findings/location.hpp"
#include "sim/timing/devices/device.hpp"
#include "sim/timing/devices/generations.hpp"

#include <fmt/format.h>

namespace stagesim::sim::devices {
namespace {

bool uses_doubles(const isa::Instruction& instruction) {
    return isa::is_pure(instruction.opcode) && isa::info(instruction.opcode).unit != isa::Unit::move &&
           std::ranges::count(instruction.operands, isa::Type::f64, &isa::Value::type) > 0;
}

bool stores_part_of_a_word(const isa::Instruction& instruction) {
    constexpr unsigned word_bytes = 4;
    return instruction.opcode == isa::Opcode::store && isa::access_bytes(instruction) < word_bytes &&
           instruction.attributes.space == isa::Space::global && !instruction.attributes.is_texel;
}

/// What the instruction needs and the device lacks; empty if nothing.
std::string_view missing_feature(const Device& device, const isa::Program& program,
                                 const isa::Instruction& instruction) {
    using isa::Opcode;
    const Opcode opcode = instruction.opcode;
    const isa::Unit unit = isa::info(opcode).unit;
    if (!device.features_atomics && opcode == Opcode::atomic) {
        return "atomics";
    }
    if (!device.features_doubles && uses_doubles(instruction)) {
        return "64-bit floats";
    }
    if (!device.features_byte_stores && stores_part_of_a_word(instruction)) {
        return "global stores of less than 32 bits";
    }
    if (!device.features_cross_lane && unit == isa::Unit::cross_lane) {
        return "shuffles or votes";
    }
    if (!device.features_named_barriers && isa::family_of(opcode) == isa::Family::named_barrier) {
        return "named barriers";
    }
    if (device.tensor_cycles == 0 && unit == isa::Unit::matrix) {
        return "tensor cores";
    }
    if (device.chip_compute_capability < isa::capability::hopper &&
        isa::has_trait(opcode, isa::Trait::sees_cluster)) {
        return "clusters";
    }
    const bool has_mbarriers = device.features_mbarriers || has_software_mbarriers(device, program);
    if (!device.features_bulk_copies && has_mbarriers && isa::has_trait(opcode, isa::Trait::bulk)) {
        return "bulk copies";
    }
    if (!device.features_bulk_copies && !has_mbarriers &&
        (isa::has_trait(opcode, isa::Trait::bulk) || unit == isa::Unit::mbarrier)) {
        return "bulk copies or mbarriers";
    }
    return {};
}

/// A CUDA array with an initial value may be a `const` one in global memory, which looks the same.
std::uint64_t constant_bytes_needed(const isa::Program& program) {
    std::uint64_t bytes = 0;
    for (const isa::Array& array : program.arrays) {
        if (array.space == isa::Space::constant && array.storage == isa::Array::Storage::declared &&
            (program.rules == isa::Rules::opencl || array.initial.empty())) {
            bytes += array.bytes;
        }
    }
    return bytes;
}

/// The first of the device's `limits` that the launch passes, with the remedy.
std::optional<std::string> passed_limit(const Device& device, const isa::Program& program,
                                        const Launch& launch) {
    struct Demand {
        std::uint64_t most;
        std::uint64_t needed;
        std::string_view what;
    };
    // OpenCL has no limit on the number of work-groups.
    const Extent grid = program.rules == isa::Rules::cuda ? launch.groups() : Extent{};
    const std::array demands{
        Demand{device.limits_grid_x, grid.x, "blocks along x"},
        Demand{device.limits_grid_y, grid.y, "blocks along y"},
        Demand{device.limits_grid_z, grid.z, "blocks along z"},
        Demand{device.limits_group_z, launch.local.z, "work-items along z in a work-group"},
        Demand{device.limits_parameter_bytes, isa::parameter_bytes(program), "bytes of parameters"},
        Demand{device.limits_constant_bytes, constant_bytes_needed(program), "bytes of constant variables"}};
    for (const auto& [most, needed, what] : demands) {
        if (most != 0 && needed > most) {
            return fmt::format("{} limits the {} to {}, and this launch has {}; use fewer or another {}",
                               device.name, what, most, needed, isa::name_of(isa::Setting::device));
        }
    }
    return std::nullopt;
}

} // namespace

std::uint64_t local_bytes_needed(const isa::Program& program, const launch::Invocation& invocation) {
    // The launch's dynamic local memory counts even if the kernel declares no array in it.
    std::uint64_t bytes = invocation.launch.dynamic_local_bytes;
    for (isa::ArrayId array = 0; array < program.arrays.size(); ++array) {
        if (program.arrays[array].space == isa::Space::local &&
            program.arrays[array].storage != isa::Array::Storage::dynamic_local) {
            bytes += array_bytes(program, invocation, array);
        }
    }
    return bytes;
}

std::optional<std::string> why_unsupported(const Device& device, const isa::Program& program,
                                           const launch::Invocation& invocation) {
    if (std::optional<std::string> refusal = why_too_old(device, program)) {
        return refusal;
    }
    if (const std::uint64_t items = invocation.launch.local.count(); items > device.residency_group_items) {
        return fmt::format(
            "{} takes at most {} work-items in a work-group, and this launch has {}; use smaller "
            "groups or another {}",
            device.name, device.residency_group_items, items, isa::name_of(isa::Setting::device));
    }
    if (const std::uint64_t bytes = local_bytes_needed(program, invocation);
        bytes > device.local_group_bytes) {
        return fmt::format(
            "{} gives a work-group at most {} bytes of local memory, and {} needs {}; use smaller "
            "arrays or another {}",
            device.name, device.local_group_bytes, program.name, bytes, isa::name_of(isa::Setting::device));
    }
    if (const unsigned lanes = program.required_wavefront_width;
        lanes != 0 && lanes != device.chip_wavefront_width) {
        return fmt::format(
            "{} has wavefronts of {} lanes, and {} requires {}; drop that requirement or use another {}",
            device.name, device.chip_wavefront_width, program.name, lanes,
            isa::name_of(isa::Setting::device));
    }
    if (invocation.launch.has_clusters() && device.chip_compute_capability < isa::capability::hopper) {
        return fmt::format("{} has no clusters; choose another {}, such as {}", device.name,
                           isa::name_of(isa::Setting::device), default_device);
    }
    if (std::optional<std::string> passed = passed_limit(device, program, invocation.launch)) {
        return passed;
    }
    for (const isa::Instruction* instruction : isa::flatten(program)) {
        if (const std::string_view feature = missing_feature(device, program, *instruction);
            !feature.empty()) {
            const FindingLocation place = findings::quote(program, instruction->location, {});
            return fmt::format("{} has no {}, which {}:{} needs; choose another {}, such as {}", device.name,
                               feature, place.file, place.line, isa::name_of(isa::Setting::device),
                               default_device);
        }
    }
    return std::nullopt;
}

std::vector<Finding> device_warnings(const Device& device, const isa::Program& program,
                                     const Launch& launch) {
    if (device.features_wide_barriers || launch.local.count() <= device.chip_wavefront_width) {
        return {};
    }
    const std::vector<const isa::Instruction*> instructions = isa::flatten(program);
    const auto barrier = std::ranges::find(instructions, isa::Opcode::barrier, &isa::Instruction::opcode);
    if (barrier == instructions.end()) {
        return {};
    }
    Finding warning = findings::finding_of(findings::Kind::barrier_group_cap);
    warning.message = fmt::format("the vendor's compiler for {} capped a kernel with a barrier at one "
                                  "wavefront ({} work-items) a group, and this launch has {}",
                                  device.name, device.chip_wavefront_width, launch.local.count());
    warning.explanation = "The chip has no barrier instruction, so only lockstep could stand in for one. The "
                          "launch is simulated as if it had one; a real card needs groups of one wavefront.";
    warning.locations = {findings::quote(program, (*barrier)->location, "barrier")};
    warning.witness.kernel = program.name;
    return {warning};
}

} // namespace stagesim::sim::devices
