#include "tools/runtime/compiler/machine_code.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

namespace stagesim::tools::program_compiler {
namespace {

/// Two calls of the runtime that were merged into one would lose their lines.
void keep_calls_apart(llvm::Module& module) {
    for (llvm::Function& function : module) {
        if (function.isDeclaration() &&
            (function.getName().starts_with("cu") || function.getName().starts_with("__cuda"))) {
            function.addFnAttr(llvm::Attribute::NoMerge);
        }
    }
}

void optimize(llvm::Module& module, llvm::TargetMachine& machine) {
    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager call_graph;
    llvm::ModuleAnalysisManager modules;
    llvm::PassBuilder builder(&machine);
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(call_graph);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, call_graph, modules);
    // The kernels take most of a run, so the host's code is worth only the quick level.
    builder.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O1).run(module, modules);
}

void note_error(const llvm::DiagnosticInfo* diagnostic, void* errors) {
    if (diagnostic->getSeverity() == llvm::DS_Error) {
        llvm::raw_string_ostream stream(*static_cast<std::string*>(errors));
        llvm::DiagnosticPrinterRawOStream printer(stream);
        diagnostic->print(printer);
    }
}

} // namespace

void write_object(llvm::Module& module, const std::filesystem::path& object) {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    llvm::InitializeNativeTargetAsmParser();
    std::string errors;
    module.getContext().setDiagnosticHandlerCallBack(note_error, &errors);
    llvm::TargetOptions options;
    options.UseInitArray = true;
    const std::unique_ptr<llvm::TargetMachine> machine(
        llvm::TargetRegistry::lookupTarget(module.getTargetTriple(), errors)
            ->createTargetMachine(module.getTargetTriple(), "", "", options, llvm::Reloc::PIC_, std::nullopt,
                                  llvm::CodeGenOptLevel::Less));
    keep_calls_apart(module);
    optimize(module, *machine);

    llvm::Error failure = llvm::writeToOutput(object.string(), [&](llvm::raw_ostream& file) {
        llvm::buffer_ostream seekable(file);
        llvm::legacy::PassManager passes;
        machine->addPassesToEmitFile(passes, seekable, nullptr, llvm::CodeGenFileType::ObjectFile);
        passes.run(module);
        return errors.empty() ? llvm::Error::success() : llvm::createStringError(errors);
    });
    if (failure) {
        throw Error(fmt::format("cannot make {}: {}", object.string(), llvm::toString(std::move(failure))));
    }
}

} // namespace stagesim::tools::program_compiler
