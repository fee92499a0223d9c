#include "tools/runtime/server/modules.hpp"

#include "isa/serialization/serialization.hpp"
#include "sim/timing/model/occupancy.hpp"
#include "sim/timing/summary.hpp"
#include "tools/runtime/protocol/module_image.hpp"

#include <stagesim/error.hpp>

namespace stagesim::tools::server {
namespace {

protocol::ParameterDescription describe(const isa::Parameter& parameter, const isa::Program& program) {
    using Kind = protocol::ParameterKind;
    if (parameter.image || parameter.is_sampler) {
        return {parameter.name, parameter.is_sampler ? Kind::sampler : Kind::image,
                sizeof(protocol::Address)};
    }
    if (parameter.kind == isa::Parameter::Kind::local_buffer) {
        return {parameter.name, Kind::local_pointer, sizeof(protocol::Address)};
    }
    if (parameter.kind == isa::Parameter::Kind::buffer) {
        const bool is_constant = program.arrays[parameter.array].space == isa::Space::constant;
        return {parameter.name, is_constant ? Kind::constant_pointer : Kind::global_pointer,
                sizeof(protocol::Address)};
    }
    return {parameter.name, Kind::value, parameter.element.bytes};
}

void describe(const isa::Program& program, protocol::KernelDescription& description) {
    for (const isa::Parameter& parameter : program.parameters) {
        description.parameters.push_back(describe(parameter, program));
    }
    for (const isa::Array& array : program.arrays) {
        description.local_bytes +=
            array.space == isa::Space::local && array.storage == isa::Array::Storage::declared ? array.bytes
                                                                                               : 0;
    }
    description.group_size_limit = program.group_size_limit;
    if (const std::optional<Extent>& size = program.required_group_size) {
        description.required_group_size = {size->x, size->y, size->z};
    }
    if (const std::optional<Extent>& size = program.required_cluster_size) {
        description.required_cluster_size = {size->x, size->y, size->z};
    }
    description.needs_cooperative_launch = program.needs_cooperative_launch;
    description.allows_uneven_groups = program.allows_uneven_groups;
}

} // namespace

protocol::KernelDescription Modules::add(const std::string& symbol, const std::function<Kernel()>& make) {
    Entry& entry = kernels_.emplace_back();
    entry.module = modules_;
    protocol::KernelDescription description{.number = kernels_.size(), .symbol = symbol};
    try {
        describe(entry.kernel.emplace(make()).program(), description);
    } catch (const Error& problem) {
        description.problem = entry.problem = problem.what();
    }
    return description;
}

protocol::Loaded Modules::load(const protocol::LoadModule& request) {
    protocol::Loaded loaded{++modules_};
    const std::vector<protocol::EmbeddedKernel> kernels = nlohmann::json::from_msgpack(request.image);
    for (const protocol::EmbeddedKernel& embedded : kernels) {
        loaded.kernels.push_back(add(embedded.symbol, [&] {
            if (!embedded.problem.empty()) {
                throw Error(embedded.problem);
            }
            try {
                isa::Program program = std::move(isa::serialization::deserialize(embedded.program).at(0));
                // A module that is loaded again, after a reset of the device, gets fresh variables.
                program.build += loaded.module;
                return Kernel(std::move(program));
            } catch (const Error&) {
                throw Error("the program was built by another version of stagesim: build it again");
            }
        }));
    }
    return loaded;
}

protocol::Allocated Modules::find_variable(const protocol::FindVariable& request) {
    for (const Entry& entry : kernels_) {
        if (entry.module != request.module || !entry.kernel) {
            continue;
        }
        const isa::Program& program = entry.kernel->program();
        const auto array = std::ranges::find_if(program.arrays, [&](const isa::Array& each) {
            return each.symbol == request.symbol && isa::is_in_device_memory(each);
        });
        if (array != program.arrays.end()) {
            return {process_.context->bind_variables(program, options_.limits)
                        .at(array - program.arrays.begin())};
        }
    }
    // No kernel uses it, and it starts as zeros.
    return {process_.context->memory.allocate(
        request.bytes, {.name = request.symbol, .element = {.bytes = 1}, .shape = {0}})};
}

sim::session::PreparedKernel& Modules::prepared(std::uint64_t kernel) {
    Entry& entry = kernels_.at(kernel - 1);
    if (!entry.kernel) {
        throw Error(entry.problem);
    }
    if (!entry.prepared) {
        entry.prepared.emplace(*entry.kernel, options_).history.emplace();
    }
    return *entry.prepared;
}

protocol::Resources Modules::resources(const protocol::AskResources& request) {
    const sim::lowering::Lowered& lowered = prepared(request.kernel).lowered().lowered;
    protocol::KernelDescription description;
    describe(prepared(request.kernel).kernel.program(), description);
    protocol::Resources resources{lowered.registers};
    for (const PrivateMemory& part : sim::timing::private_memory_of(lowered)) {
        resources.private_bytes += part.bytes;
    }
    const std::uint64_t local_bytes = description.local_bytes + request.dynamic_local_bytes;
    if (request.group_items != 0 && request.group_items <= process_.device.residency_group_items &&
        local_bytes <= process_.device.local_group_bytes) {
        resources.resident_groups =
            sim::model::occupancy_of(process_.device, {{request.group_items}, {request.group_items}},
                                     lowered.registers, local_bytes,
                                     sim::model::barriers_used(lowered.program))
                .groups;
    }
    return resources;
}

} // namespace stagesim::tools::server
