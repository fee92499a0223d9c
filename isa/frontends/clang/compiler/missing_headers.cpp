#include "isa/frontends/clang/compiler/missing_headers.hpp"

#include <clang/Lex/Lexer.h>
#include <clang/Lex/Preprocessor.h>
#include <fmt/format.h>
#include <llvm/Support/Regex.h>

namespace stagesim::isa::compiler {
namespace {

/// A library's header does not set the macros by which a file configures its own kernels.
bool belongs_to_library(llvm::StringRef header, bool is_angled) {
    const llvm::Regex well_known("^((torch|ATen|c10|pybind11|opencv2|GL)/|helper_|"
                                 "cu(blas|da[A-Z_]|dnn|fft|rand|solver|sparse)|n(ccl|pp|vml|vrtc)|"
                                 "(conio|mpi|Python|[Ww]indows)\\.h)");
    return (is_angled && header.contains('/')) || well_known.match(header);
}

/// Only a compiler or its command line sets these.
bool is_compilers_macro(llvm::StringRef name) {
    return name.starts_with("_") || llvm::is_contained({"NDEBUG", "WIN32", "WIN64"}, name);
}

class MissingHeaderWatcher final : public clang::PPCallbacks {
public:
    MissingHeaderWatcher(clang::Preprocessor& preprocessor, MissingHeaders& missing)
        : preprocessor_(preprocessor), sources_(preprocessor.getSourceManager()), missing_(missing) {}

    bool FileNotFound(llvm::StringRef /*name*/) override { return true; }

    void InclusionDirective(clang::SourceLocation place, const clang::Token& /*directive*/,
                            llvm::StringRef name, bool is_angled, clang::CharSourceRange /*range*/,
                            clang::OptionalFileEntryRef file, llvm::StringRef /*folder*/,
                            llvm::StringRef /*path*/, const clang::Module* /*module*/, bool /*is_imported*/,
                            clang::SrcMgr::CharacteristicKind /*kind*/) override {
        if (file) {
            return;
        }
        missing_.messages.push_back(fmt::format("{}: '{}' file not found\n", line_of(place), name.str()));
        if (own_header_.empty() && !belongs_to_library(name, is_angled)) {
            own_header_ = name;
        }
    }

    void Ifdef(clang::SourceLocation place, const clang::Token& name,
               const clang::MacroDefinition& /*definition*/) override {
        note_test(place, name.getIdentifierInfo()->getName());
    }

    void Ifndef(clang::SourceLocation place, const clang::Token& name,
                const clang::MacroDefinition& /*definition*/) override {
        if (note_test(place, name.getIdentifierInfo()->getName())) {
            possible_guard_ = name.getIdentifierInfo();
        }
    }

    void If(clang::SourceLocation place, clang::SourceRange /*condition*/, ConditionValueKind /*value*/)
        override {
        note_tests_in_line(place);
    }

    void Elif(clang::SourceLocation place, clang::SourceRange /*condition*/, ConditionValueKind value,
              clang::SourceLocation /*first*/) override {
        if (value != CVK_NotEvaluated) {
            note_tests_in_line(place);
        }
    }

    /// An include guard is a macro without a value that is defined right after its test.
    void MacroDefined(const clang::Token& name, const clang::MacroDirective* macro) override {
        if (name.getIdentifierInfo() == possible_guard_ && macro->getMacroInfo()->tokens_empty()) {
            missing_.doubtful_tests.pop_back();
        }
        possible_guard_ = nullptr;
    }

private:
    std::string line_of(clang::SourceLocation place) const {
        const clang::PresumedLoc line = sources_.getPresumedLoc(place);
        return fmt::format("{}:{}", line.getFilename(), line.getLine());
    }

    bool note_test(clang::SourceLocation place, llvm::StringRef name) {
        possible_guard_ = nullptr;
        if (own_header_.empty() || sources_.isInSystemHeader(place) || is_compilers_macro(name) ||
            preprocessor_.isMacroDefined(name)) {
            return false;
        }
        missing_.doubtful_tests.push_back(
            {.trail = {place},
             .text = fmt::format("{}: error: {} is tested here, and the missing header {} may define it; add "
                                 "that header's folder to the include path\n",
                                 line_of(place), name.str(), own_header_)});
        return true;
    }

    void note_tests_in_line(clang::SourceLocation directive) {
        if (own_header_.empty()) {
            return;
        }
        const auto next = [&](clang::SourceLocation place) {
            return clang::Lexer::findNextToken(place, sources_, preprocessor_.getLangOpts());
        };
        // The lexer takes the token at which it starts for the first of a line, so the text has to tell.
        const auto is_on_same_line = [&](clang::SourceLocation place) {
            const char* start = sources_.getCharacterData(directive);
            const llvm::StringRef between(start, sources_.getCharacterData(place) - start);
            return between.count('\n') == between.count("\\\n") + between.count("\\\r\n");
        };
        for (auto token = next(directive);
             token && token->isNot(clang::tok::eof) && is_on_same_line(token->getLocation());
             token = next(token->getLocation())) {
            if (token->is(clang::tok::raw_identifier) &&
                !llvm::is_contained({"defined", "true", "false", "and", "or", "not"},
                                    token->getRawIdentifier())) {
                note_test(directive, token->getRawIdentifier());
            }
        }
    }

    clang::Preprocessor& preprocessor_;
    const clang::SourceManager& sources_;
    MissingHeaders& missing_;
    /// The first missing header that may belong to the file's own project.
    std::string own_header_;
    const clang::IdentifierInfo* possible_guard_ = nullptr;
};

} // namespace

void skip_missing_headers(clang::Preprocessor& preprocessor, MissingHeaders& missing) {
    preprocessor.addPPCallbacks(std::make_unique<MissingHeaderWatcher>(preprocessor, missing));
}

} // namespace stagesim::isa::compiler
