#include "tools/runtime/cuda/core/modules.hpp"

#include "isa/program/address.hpp"
#include "tools/runtime/cuda/core/properties.hpp"
#include "tools/runtime/cuda/core/streams.hpp"

#include <cstdio>
#include <cstring>
#include <list>
#include <utility>

namespace stagesim::tools::cudart {
namespace {

/// The headers give each `__managed__` variable this tag, which is part of its symbol.
constexpr std::string_view managed_tag = "stagesim_managed";

/// What Clang wraps a file's device code in.
struct FatBinary {
    int magic;
    int version;
    /// The length of the image in 8 bytes, and then the image.
    const char* data;
    void* unused;
};

struct Variable {
    std::string symbol;
    std::uint64_t bytes = 0;
    Allocation* allocation = nullptr;

    bool is_managed() const { return symbol.find(managed_tag) != std::string::npos; }
};

struct Module {
    std::string_view image;
    std::map<const void*, Variable> variables;
    /// The simulator's number for it and its kernels by symbol, once it is loaded.
    std::uint64_t number = 0;
    std::map<std::string, Kernel> kernels;
};

struct KernelName {
    Module* module = nullptr;
    std::string symbol;
};

struct Registry {
    std::list<Module> modules;
    std::map<const void*, KernelName> kernel_names;
};

Allocation& allocation_of(const Module& module, Variable& variable) {
    if (variable.allocation == nullptr) {
        const Address address =
            simulator().ask(protocol::FindVariable{module.number, variable.symbol, variable.bytes}).address;
        if (address == 0) {
            fail(cudaErrorMemoryAllocation, "the variable {} does not fit the device's memory",
                 variable.symbol);
        }
        variable.allocation = &the<Allocations>().adopt(
            {address, variable.bytes,
             variable.is_managed() ? MemoryKind::managed_variable : MemoryKind::variable});
    }
    return *variable.allocation;
}

void load(Module& module) {
    if (module.number != 0) {
        return;
    }
    protocol::Loaded loaded = simulator().ask(protocol::LoadModule{std::string(module.image)});
    if (loaded.module == 0) {
        refuse("device code that cannot be loaded: " + loaded.log);
    }
    module.number = loaded.module;
    for (const protocol::KernelDescription& description : loaded.kernels) {
        module.kernels[description.symbol] = {description};
    }
    for (auto& [host_address, variable] : module.variables) {
        if (variable.is_managed()) {
            Allocation& allocation = allocation_of(module, variable);
            the<Allocations>().mirror(allocation, address_of(host_address));
            the<Allocations>().expose(allocation);
        }
    }
}

Module& module_of(void** handle) {
    return *reinterpret_cast<Module*>(handle);
}

} // namespace

std::uint64_t default_shared_bytes() {
    constexpr std::uint64_t without_opting_in = 48 * 1024;
    return std::min(without_opting_in, simulator().device().group_local_bytes);
}

std::uint64_t Kernel::most_dynamic_shared_bytes() const {
    const std::uint64_t all_bytes = default_shared_bytes();
    return dynamic_shared_limit.value_or(all_bytes - std::min(all_bytes, description.local_bytes));
}

std::uint64_t Kernel::most_threads() const {
    const std::uint64_t device_limit = simulator().device().group_items;
    return description.group_size_limit == 0 ? device_limit
                                             : std::min(device_limit, description.group_size_limit);
}

std::uint64_t Kernel::largest_cluster() const {
    constexpr unsigned largest_portable_cluster = 8;
    if (device_properties().clusterLaunch == 0) {
        return 1;
    }
    return allows_large_clusters ? isa::largest_cluster : largest_portable_cluster;
}

protocol::Resources Kernel::resources(std::uint64_t threads, std::uint64_t dynamic_shared_bytes) const {
    return simulator().ask(protocol::AskResources{description.number, threads, dynamic_shared_bytes});
}

unsigned Kernel::resident_blocks(std::uint64_t threads, std::uint64_t dynamic_shared_bytes) const {
    const bool is_allowed = threads <= most_threads() && dynamic_shared_bytes <= most_dynamic_shared_bytes();
    return is_allowed ? resources(threads, dynamic_shared_bytes).resident_groups : 0;
}

Kernel& kernel_of(const void* function) {
    const auto& names = the<Registry>().kernel_names;
    const auto found = names.find(function);
    if (found == names.end()) {
        fail(cudaErrorInvalidDeviceFunction, "the pointer is not that of a __global__ function");
    }
    const auto& [module, symbol] = found->second;
    load(*module);
    const auto kernel = module->kernels.find(symbol);
    if (kernel == module->kernels.end()) {
        // A kernel that does not compile for the device is listed by its plain name, which its symbol holds.
        // The simulator refuses its launch with the errors.
        for (auto& [name, listed] : module->kernels) {
            if (!listed.description.problem.empty() &&
                symbol.find(fmt::format("{}{}", name.size(), name)) != symbol.npos) {
                return listed;
            }
        }
        fail(cudaErrorInvalidDeviceFunction, "the device's code has no kernel {}", symbol);
    }
    return kernel->second;
}

Allocation& variable_of(const void* symbol) {
    for (Module& module : the<Registry>().modules) {
        if (const auto found = module.variables.find(symbol); found != module.variables.end()) {
            load(module);
            return allocation_of(module, found->second);
        }
    }
    fail(cudaErrorInvalidSymbol, "the symbol is not a __device__ or __constant__ variable: pass the variable "
                                 "itself, and not its address or its name");
}

void unload_modules() {
    for (Module& module : the<Registry>().modules) {
        module.number = 0;
        module.kernels.clear();
        for (auto& [host_address, variable] : module.variables) {
            variable.allocation = nullptr;
        }
    }
}

} // namespace stagesim::tools::cudart

using namespace stagesim::tools::cudart;

// Clang's host code calls these, and no header declares them.
#pragma GCC visibility push(default)
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
    const Call call(__func__);
    const char* const data = static_cast<const FatBinary*>(wrapper)->data;
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, data, sizeof bytes);
    auto& modules = the<Registry>().modules;
    modules.push_back({.image = {data + sizeof bytes, bytes}});
    return reinterpret_cast<void**>(&modules.back());
}

int __cudaRegisterFunction(void** handle, const void* function, const char*, const char* symbol, int, void*,
                           void*, void*, void*, int*) {
    const Call call(__func__);
    the<Registry>().kernel_names.try_emplace(function, KernelName{&module_of(handle), symbol});
    return 0;
}

void __cudaRegisterVar(void** handle, const void* host_address, const char*, const char* symbol, int,
                       std::size_t bytes, int, int) {
    const Call call(__func__);
    module_of(handle).variables.try_emplace(host_address, Variable{symbol, bytes});
}

/// The host may read a managed variable before any call, so that gets its initial value here.
void __cudaRegisterFatBinaryEnd(void** handle) {
    query(__func__, [&] {
        for (const auto& [host_address, variable] : module_of(handle).variables) {
            if (variable.is_managed()) {
                const Allocation& allocation = variable_of(host_address);
                update_from_mirror(allocation, {allocation.address, allocation.bytes});
            }
        }
    });
}

void __cudaUnregisterFatBinary(void**) {
    const Call call(__func__);
    static bool has_warned = false;
    if (is_output_held() && !std::exchange(has_warned, true)) {
        std::fputs(
            "stagesim: a kernel's printf output is lost, as on a card: call cudaDeviceSynchronize before "
            "the program ends\n",
            stderr);
    }
}

} // extern "C"
#pragma GCC visibility pop
