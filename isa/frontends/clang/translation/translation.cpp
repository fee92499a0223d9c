#include "isa/frontends/clang/translation/translation.hpp"

#include "isa/frontends/clang/flattening/flatten.hpp"
#include "isa/frontends/clang/translation/blocks.hpp"
#include "isa/frontends/clang/translation/declarations.hpp"
#include "isa/frontends/clang/translation/names.hpp"
#include "isa/passes/passes.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>

namespace stagesim::isa::translation {
namespace {

/// The number that NVPTX's annotations give the function under this key; 0 if there is none.
std::uint64_t annotation_of(const llvm::Function& function, llvm::StringRef key) {
    const llvm::NamedMDNode* annotations = function.getParent()->getNamedMetadata("nvvm.annotations");
    if (annotations == nullptr) {
        return 0;
    }
    for (const llvm::MDNode* annotation : annotations->operands()) {
        if (llvm::mdconst::dyn_extract_or_null<llvm::Function>(annotation->getOperand(0)) == &function &&
            annotation->getOperand(1).equalsStr(key)) {
            return llvm::mdconst::extract<llvm::ConstantInt>(annotation->getOperand(2))->getZExtValue();
        }
    }
    return 0;
}

/// Our `__maxnreg__` and `__cluster_dims__` are annotations with numbers; this gives 0 if there is none.
/// Clang lists each as the function, the annotation's text, its file, its line and its arguments.
std::uint64_t annotated_number(const llvm::Function& kernel, llvm::StringRef annotation,
                               unsigned position = 0) {
    constexpr unsigned text_field = 1;
    constexpr unsigned arguments_field = 4;
    const llvm::GlobalVariable* annotations = kernel.getParent()->getNamedGlobal("llvm.global.annotations");
    if (annotations == nullptr) {
        return 0;
    }
    for (const llvm::Value* entry : annotations->getInitializer()->operand_values()) {
        const auto field = [&](unsigned index) {
            return llvm::cast<llvm::Constant>(entry)->getOperand(index)->stripPointerCasts();
        };
        llvm::StringRef text;
        const auto* arguments = llvm::dyn_cast<llvm::GlobalVariable>(field(arguments_field));
        if (field(0) == &kernel && arguments != nullptr &&
            llvm::getConstantStringInfo(field(text_field), text) && text == annotation) {
            return arguments->getInitializer()
                ->getAggregateElement(position)
                ->getUniqueInteger()
                .getZExtValue();
        }
    }
    return 0;
}

bool is_kernel(const llvm::Function& function) {
    return function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL ||
           annotation_of(function, "kernel") != 0;
}

/// As nvcc does, this counts the whole file's `__constant__` variables. Clang also gives their address
/// space to constants of global memory.
void require_constants_to_fit(const compiler::Compilation& compilation, const language::Language& language) {
    constexpr std::uint64_t most_bytes = 65'536;
    std::uint64_t bytes = 0;
    for (const llvm::GlobalVariable& variable : compilation.module->globals()) {
        const bool is_declared_constant =
            !variable.isConstant() ||
            compilation.symbols_declared_constant.contains(variable.getName().str());
        if (language.space(variable.getAddressSpace()) == Space::constant && is_declared_constant) {
            bytes += compilation.module->getDataLayout().getTypeAllocSize(variable.getValueType());
        }
    }
    if (bytes > most_bytes) {
        throw Error(
            fmt::format("CUDA allows at most {} bytes of __constant__ variables, and {} has {}; make some "
                        "of them __device__",
                        most_bytes, compilation.files.front().path, bytes));
    }
}

std::optional<Extent> required_group_size(const llvm::Function& kernel) {
    const llvm::MDNode* sizes = kernel.getMetadata("reqd_work_group_size");
    if (sizes == nullptr) {
        return std::nullopt;
    }
    const auto along = [&](unsigned dimension) {
        return llvm::mdconst::extract<llvm::ConstantInt>(sizes->getOperand(dimension))->getZExtValue();
    };
    return Extent{along(0), along(1), along(2)};
}

std::optional<Extent> required_cluster_size(const llvm::Function& kernel) {
    const auto along = [&](unsigned dimension) {
        return annotated_number(kernel, "__cluster_dims__", dimension);
    };
    return along(0) * along(1) * along(2) > 1 ? std::optional(Extent{along(0), along(1), along(2)})
                                              : std::nullopt;
}

unsigned required_sub_group_size(const llvm::Function& kernel) {
    const llvm::MDNode* size = kernel.getMetadata("intel_reqd_sub_group_size");
    return size == nullptr ? 0
                           : llvm::mdconst::extract<llvm::ConstantInt>(size->getOperand(0))->getZExtValue();
}

/// The CUDA headers give each file of a whole program an empty kernel of this name. It carries the initial
/// values of the file's variables, since the host may read one that no other kernel uses.
constexpr std::string_view carrier_of_variables = "__carry_variables";

void declare_initialized_variables(Context& context, const compiler::Compilation& compilation) {
    for (const llvm::GlobalVariable& variable : compilation.module->globals()) {
        const bool is_for_host = variable.isExternallyInitialized() ||
                                 compilation.symbols_declared_constant.contains(variable.getName().str());
        if (is_for_host && variable.hasInitializer() && !variable.getInitializer()->isNullValue()) {
            context.components(&variable);
        }
    }
}

} // namespace

std::vector<KernelSymbol> kernel_symbols(const compiler::Compilation& compilation) {
    std::vector<KernelSymbol> symbols;
    for (const llvm::Function& function : *compilation.module) {
        if (!function.isDeclaration() && is_kernel(function)) {
            symbols.push_back(
                {function.getName().str(), demangle_function(function.getName().str()).full_name});
        }
    }
    for (const compiler::OmittedCode& omitted : compilation.omitted) {
        const auto is_listed = [&](const KernelSymbol& kernel) {
            return !kernel.errors.empty() && kernel.name == omitted.name;
        };
        if (omitted.is_kernel && llvm::none_of(symbols, is_listed)) {
            symbols.push_back({omitted.name, omitted.name, omitted.errors});
        }
    }
    return symbols;
}

std::optional<std::string> chosen_kernel_symbol(const compiler::Compilation& compilation) {
    const llvm::GlobalVariable* chosen = compilation.module->getNamedGlobal(language::chosen_kernel_variable);
    if (chosen == nullptr || !chosen->hasInitializer()) {
        return std::nullopt;
    }
    return chosen->getInitializer()->stripPointerCasts()->getName().str();
}

Program translate(const compiler::Compilation& compilation, const std::string& symbol,
                  const language::Language& language, std::uint64_t max_program_size, Variables variables) {
    if (language.rules() == Rules::cuda) {
        require_constants_to_fit(compilation, language);
    }
    llvm::Function& kernel = *compilation.module->getFunction(symbol);
    const auto is_shown = [&](const llvm::DILocalVariable& variable) {
        return variables == Variables::shown &&
               !compilation.library_files.contains(std::string_view(variable.getFilename()));
    };
    llvm::Function& flat = flattening::flatten_kernel(kernel, max_program_size, is_shown);
    Program program{.rules = language.rules(),
                    .required_group_size = required_group_size(kernel),
                    .required_wavefront_width = required_sub_group_size(kernel),
                    .group_size_limit = annotation_of(kernel, "maxntidx"),
                    .resident_groups_wanted = annotation_of(kernel, "minctasm"),
                    .register_limit = annotated_number(kernel, "__maxnreg__"),
                    .required_cluster_size = required_cluster_size(kernel)};
    program.allows_uneven_groups =
        language.rules() == Rules::opencl &&
        kernel.getFnAttribute("uniform-work-group-size").getValueAsString() == "false";
    for (const SourceFile& file : compilation.files) {
        program.files_read.push_back(file.path);
    }
    translation::Context context(program, compilation, language);
    try {
        translation::declare_kernel(context, kernel, flat);
        translation::translate_blocks(context, flat);
        if (symbol == carrier_of_variables) {
            declare_initialized_variables(context, compilation);
            return program;
        }
    } catch (const Error& problem) {
        const Location& place = program.locations[context.builder.location()];
        throw Error(fmt::format("{}:{}: {}", program.files[place.file].path, place.line, problem.what()));
    }
    passes::clean_up(program);
    passes::finish(program);
    if (flatten(program).size() > max_program_size) {
        flattening::refuse_size(kernel, max_program_size);
    }
    return program;
}

} // namespace stagesim::isa::translation
