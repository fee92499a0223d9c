#include "isa/frontends/clang/opencl/opencl.hpp"
#include "isa/frontends/clang/opencl_program/opencl_program.hpp"
#include "isa/frontends/clang/translation/translation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace stagesim::isa::opencl_program {
namespace {

std::uint64_t number_in(const llvm::MDNode& list, unsigned index) {
    return llvm::mdconst::extract<llvm::ConstantInt>(list.getOperand(index))->getZExtValue();
}

DeclaredParameter declared_parameter(const llvm::Argument& argument) {
    // Clang gives each kernel these lists, with an entry for each parameter.
    const llvm::Function& kernel = *argument.getParent();
    const auto text_in = [&](llvm::StringRef list) {
        return llvm::cast<llvm::MDString>(kernel.getMetadata(list)->getOperand(argument.getArgNo()))
            ->getString()
            .str();
    };
    const std::string access = text_in("kernel_arg_access_qual");
    // The platform goes by an image's own type, not by a typedef.
    return {
        argument.getName().str(), text_in(access == "none" ? "kernel_arg_type" : "kernel_arg_base_type"),
        text_in("kernel_arg_type_qual"), access,
        static_cast<unsigned>(number_in(*kernel.getMetadata("kernel_arg_addr_space"), argument.getArgNo()))};
}

/// The hint holds a value of the type, and whether it is signed.
std::string hinted_type(const llvm::MDNode& hint) {
    const llvm::Type* type = llvm::mdconst::extract<llvm::Constant>(hint.getOperand(0))->getType();
    const unsigned bits = type->getScalarSizeInBits();
    const std::map<unsigned, std::string> integers{{8, "char"}, {16, "short"}, {32, "int"}, {64, "long"}};
    const std::map<unsigned, std::string> floats{{16, "half"}, {32, "float"}, {64, "double"}};
    const auto& names = type->isFPOrFPVectorTy() ? floats : integers;
    std::string name = type->isIntOrIntVectorTy() && number_in(hint, 1) == 0 ? "u" : "";
    name += names.contains(bits) ? names.at(bits) : "";
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
    return vector == nullptr ? name : name + std::to_string(vector->getNumElements());
}

std::string attributes_of(const llvm::Function& kernel) {
    std::vector<std::string> attributes;
    for (const char* name : {"reqd_work_group_size", "work_group_size_hint"}) {
        if (const llvm::MDNode* sizes = kernel.getMetadata(name)) {
            attributes.push_back(fmt::format("{}({},{},{})", name, number_in(*sizes, 0), number_in(*sizes, 1),
                                             number_in(*sizes, 2)));
        }
    }
    if (const llvm::MDNode* hint = kernel.getMetadata("vec_type_hint")) {
        attributes.push_back(fmt::format("vec_type_hint({})", hinted_type(*hint)));
    }
    return fmt::format("{}", fmt::join(attributes, " "));
}

} // namespace

std::vector<DeclaredKernel> declared_kernels(const compiler::Compilation& compilation) {
    std::vector<DeclaredKernel> kernels;
    for (const translation::KernelSymbol& symbol : translation::kernel_symbols(compilation)) {
        const llvm::Function& function = *compilation.module->getFunction(symbol.symbol);
        DeclaredKernel kernel{.name = symbol.symbol, .attributes = attributes_of(function)};
        llvm::transform(function.args(), std::back_inserter(kernel.parameters), declared_parameter);
        kernels.push_back(std::move(kernel));
    }
    return kernels;
}

std::uint64_t variable_bytes(const compiler::Compilation& compilation) {
    std::uint64_t bytes = 0;
    for (const llvm::GlobalVariable& variable : compilation.module->globals()) {
        if (!variable.isDeclaration() &&
            opencl::opencl_language().space(variable.getAddressSpace()) == Space::global) {
            bytes += compilation.module->getDataLayout().getTypeAllocSize(variable.getValueType());
        }
    }
    return bytes;
}

Kernel translate_kernel(const compiler::Compilation& compilation, const std::string& name,
                        std::uint64_t max_program_size) {
    Program program;
    compiler::run_on_large_stack([&] {
        program = translation::translate(compilation, name, opencl::opencl_language(), max_program_size);
    });
    program.name = name;
    return Kernel(std::move(program));
}

} // namespace stagesim::isa::opencl_program
