#include "isa/frontends/clang/opencl/opencl.hpp"
#include "isa/frontends/clang/opencl_program/opencl_program.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

namespace stagesim::isa::opencl_program {
namespace {

compiler::Compilation compile_source(const Source& source) {
    const language::Language& language = opencl::opencl_language();
    language::Dialect dialect = language.dialect(source.options);
    if (source.options.standard.empty()) {
        // For a lone file 3.0 is tried first, but a platform's default is 1.2.
        std::swap(dialect.arguments, dialect.fallback_arguments);
        llvm::append_range(dialect.fallback_arguments, source.flags);
    }
    llvm::append_range(dialect.arguments, source.flags);
    std::vector<language::EmbeddedFile> headers(dialect.headers.begin(), dialect.headers.end());
    llvm::append_range(headers, source.headers);
    dialect.headers = headers;

    compiler::Compilation compilation;
    compiler::run_on_large_stack(
        [&] { compilation = compiler::compile(source.path, source.options, dialect); });
    return compilation;
}

/// Each compilation has an LLVM context of its own, and a module can reach another only as bitcode.
std::unique_ptr<llvm::Module> copy_into(llvm::LLVMContext& context, const llvm::Module& module) {
    std::string bitcode;
    llvm::raw_string_ostream stream(bitcode);
    llvm::WriteBitcodeToFile(module, stream);
    auto copy = llvm::parseBitcodeFile({bitcode, module.getName()}, context);
    if (!copy) {
        throw Error("the program does not link: " + llvm::toString(copy.takeError()));
    }
    return std::move(*copy);
}

void append_message(const llvm::DiagnosticInfo* diagnostic, void* messages) {
    llvm::raw_string_ostream stream(*static_cast<std::string*>(messages));
    llvm::DiagnosticPrinterRawOStream printer(stream);
    diagnostic->print(printer);
}

void link_into(compiler::Compilation& whole, const compiler::Compilation& part) {
    std::string messages;
    whole.context->setDiagnosticHandlerCallBack(append_message, &messages);
    const bool has_failed = llvm::Linker::linkModules(*whole.module, copy_into(*whole.context, *part.module));
    whole.context->setDiagnosticHandlerCallBack(nullptr);
    if (has_failed) {
        throw Error("the program does not link: " + messages);
    }
    llvm::append_range(whole.files, part.files);
    whole.library_files.insert(part.library_files.begin(), part.library_files.end());
    whole.build = llvm::hash_combine(whole.build, part.build);
}

/// The importer gives these their meaning. Clang's built-in functions have mangled or reserved names.
bool is_provided(llvm::StringRef name) {
    return name.starts_with("_") || name.starts_with("llvm.") || name == "printf" || name == "wait_ack";
}

} // namespace

compiler::Compilation compile_and_link(const std::vector<Source>& sources) {
    compiler::Compilation whole = compile_source(sources.at(0));
    for (const Source& source : std::span(sources).subspan(1)) {
        link_into(whole, compile_source(source));
    }
    return whole;
}

void require_definitions(const compiler::Compilation& compilation) {
    for (const llvm::GlobalValue& value : compilation.module->global_values()) {
        if (value.isDeclaration() && !value.use_empty() && !is_provided(value.getName())) {
            throw Error(fmt::format("the program does not link: '{}' is used but not defined",
                                    value.getName().str()));
        }
    }
}

} // namespace stagesim::isa::opencl_program
