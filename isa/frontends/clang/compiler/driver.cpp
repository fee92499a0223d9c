#include "isa/frontends/clang/compiler/driver.hpp"

#include "isa/frontends/clang/resources/clang_headers.hpp"

#include <clang/Lex/PreprocessorOptions.h>
#include <fmt/format.h>
#include <llvm/Support/FileSystem.h>

namespace stagesim::isa::compiler {

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
file_system_with(std::span<const language::EmbeddedFile> headers) {
    const auto embedded = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    for (const auto& [name, text] : headers) {
        const std::string path = fmt::format("{}/{}", language::embedded_include_folder, name);
        embedded->addFile(path, 0, llvm::MemoryBuffer::getMemBuffer(text, path));
    }
    const auto overlay =
        llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
    overlay->pushOverlay(embedded);
    return overlay;
}

std::vector<std::string> driver_line(const std::string& path, const ImportOptions& options,
                                     const std::vector<std::string>& arguments) {
    std::vector<std::string> line{STAGESIM_CLANG_DRIVER, "-resource-dir",
                                  resources::clang_headers().parent_path(), "-isystem",
                                  std::string(language::embedded_include_folder)};
    // The Clang of conda-forge has a C library of its own, and the system may have no headers at all.
    if (llvm::sys::fs::is_directory(STAGESIM_CLANG_SYSROOT)) {
        line.insert(line.end(), {"--sysroot", STAGESIM_CLANG_SYSROOT});
    }
    line.insert(line.end(), arguments.begin(), arguments.end());
    for (const std::string& define : options.defines) {
        line.insert(line.end(), {"-D", define});
    }
    for (const std::filesystem::path& directory : options.include_directories) {
        line.insert(line.end(), {"-I", directory.string()});
    }
    line.push_back(path.starts_with('-') ? "./" + path : path);
    return line;
}

bool prepare_clang(clang::CompilerInstance& clang, const std::vector<std::string>& line,
                   clang::DiagnosticConsumer& printer,
                   const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>& files) {
    std::vector<const char*> arguments;
    std::ranges::transform(line, std::back_inserter(arguments), &std::string::c_str);
    const auto quiet = llvm::makeIntrusiveRefCnt<clang::DiagnosticOptions>();
    quiet->IgnoreWarnings = true;
    const auto diagnostics = clang::CompilerInstance::createDiagnostics(quiet.get(), &printer, false);
    std::shared_ptr invocation = clang::createInvocation(arguments, {.Diags = diagnostics, .VFS = files});
    if (!invocation || diagnostics->hasErrorOccurred()) {
        return false;
    }
    // The driver assumes that the process ends with the compilation.
    invocation->getFrontendOpts().DisableFree = false;
    invocation->getCodeGenOpts().DisableFree = false;
    invocation->getPreprocessorOpts().DisablePragmaDebugCrash = true;
    clang.setInvocation(std::move(invocation));
    clang.createDiagnostics(&printer, false);
    clang.setVerboseOutputStream(llvm::nulls());
    clang.createFileManager(files);
    return true;
}

} // namespace stagesim::isa::compiler
