#include "sim/timing/devices/generations.hpp"

#include "isa/program/compute_capability.hpp"
#include "isa/program/setting_names.hpp"
#include "sim/findings/location.hpp"

#include <fmt/format.h>

namespace stagesim::sim::devices {
namespace {

using namespace isa::capability;

/// PTX's name for an instruction that came with Hopper, and that no library replaces on earlier cards; empty
/// for any other.
std::string_view hopper_instruction(const isa::Instruction& instruction) {
    using isa::Opcode;
    constexpr std::size_t operands_of_plain_arrival = 2;
    switch (instruction.opcode) {
    case Opcode::bulk_copy:
        return "cp.async.bulk";
    case Opcode::tensor_load:
    case Opcode::tensor_store:
        return "cp.async.bulk.tensor";
    case Opcode::bulk_commit:
        return "cp.async.bulk.commit_group";
    case Opcode::bulk_wait:
    case Opcode::bulk_wait_read:
        return "cp.async.bulk.wait_group";
    case Opcode::fence_proxy_async:
        return "fence.proxy.async";
    case Opcode::mbarrier_expect:
        return "mbarrier.expect_tx";
    case Opcode::mbarrier_complete:
        return "mbarrier.complete_tx";
    case Opcode::mbarrier_arrive:
    case Opcode::mbarrier_arrive_drop:
        return instruction.operands.size() > operands_of_plain_arrival ? "mbarrier.arrive.expect_tx" : "";
    default:
        return {};
    }
}

/// What the front end noted, and then what the opcodes show in any language.
std::vector<isa::Requirement> requirements_of(const Device& device, const isa::Program& program) {
    std::vector<isa::Requirement> requirements = program.requirements;
    if (device.features_bulk_copies) {
        return requirements;
    }
    const bool has_mbarriers = device.features_mbarriers || has_software_mbarriers(device, program);
    for (const isa::Instruction* instruction : isa::flatten(program)) {
        const isa::OpcodeInfo& opcode = isa::info(instruction->opcode);
        if (const std::string_view name = hopper_instruction(*instruction); !name.empty()) {
            requirements.push_back({std::string(name), hopper, instruction->location});
        } else if (opcode.unit == isa::Unit::mbarrier && !has_mbarriers) {
            requirements.push_back({std::string(opcode.mnemonic), ampere, instruction->location});
        }
    }
    return requirements;
}

std::string oldest_device_with(unsigned compute_capability) {
    for (const std::string& name : builtin_device_names()) {
        if (load_device(name).chip_compute_capability >= compute_capability) {
            return name;
        }
    }
    return std::string(default_device);
}

} // namespace

unsigned cuda_target(const Device& device) {
    return device.chip_compute_capability == 0 ? hopper : device.chip_compute_capability;
}

std::string capability_text(unsigned compute_capability) {
    return fmt::format("{}.{}", compute_capability / 10, compute_capability % 10);
}

std::optional<std::string> why_too_old(const Device& device, const isa::Program& program) {
    const unsigned own = device.chip_compute_capability;
    if (own < volta) {
        return std::nullopt;
    }
    const std::vector<isa::Requirement> requirements = requirements_of(device, program);
    // The latest is named, so that the device which is suggested has all the others too.
    const auto latest = std::ranges::max_element(requirements, {}, &isa::Requirement::compute_capability);
    if (latest == requirements.end() || latest->compute_capability <= own) {
        return std::nullopt;
    }
    const FindingLocation place = findings::quote(program, latest->location, {});
    return fmt::format("{}:{}: {} needs compute capability {}, and {} has {}; choose another {}, such as {}",
                       place.file, place.line, latest->name, capability_text(latest->compute_capability),
                       device.name, capability_text(own), isa::name_of(isa::Setting::device),
                       oldest_device_with(latest->compute_capability));
}

bool has_software_mbarriers(const Device& device, const isa::Program& program) {
    return program.compute_capability != 0 && device.chip_compute_capability >= volta &&
           device.chip_compute_capability < ampere;
}

} // namespace stagesim::sim::devices
