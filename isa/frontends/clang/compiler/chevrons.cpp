#include "isa/frontends/clang/compiler/chevrons.hpp"

#include <algorithm>
#include <clang/Lex/Lexer.h>
#include <clang/Lex/Preprocessor.h>
#include <span>
#include <string>

namespace stagesim::isa::compiler {
namespace {

constexpr std::size_t chevron_length = 3;

/// The text of each token. Comments give none, and a string is one.
std::vector<std::span<char>> raw_tokens(std::string& source) {
    clang::LangOptions language;
    language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = language.LineComment = true;
    language.RawStringLiterals = true;
    clang::Lexer lexer({}, language, source.data(), source.data(), source.data() + source.size());
    std::vector<std::span<char>> tokens;
    clang::Token token{};
    for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
        tokens.emplace_back(source.data() + lexer.getCurrentBufferOffset() - token.getLength(),
                            token.getLength());
    }
    return tokens;
}

std::string_view text_of(std::span<char> token) {
    return {token.data(), token.size()};
}

/// If the first tokens are three of this bracket, with no more than blanks between, their number; else 0.
std::size_t tokens_of_chevron(std::span<const std::span<char>> tokens, char bracket) {
    std::size_t brackets = 0;
    std::size_t count = 0;
    for (; count < tokens.size() && brackets < chevron_length; ++count) {
        const std::string_view text = text_of(tokens[count]);
        const std::string_view gap(count == 0 ? text.begin() : text_of(tokens[count - 1]).end(),
                                   text.begin());
        if (text.find_first_not_of(bracket) != text.npos || gap.find_first_not_of(" \t\r\n") != gap.npos) {
            return 0;
        }
        brackets += text.size();
    }
    return brackets == chevron_length ? count : 0;
}

void join(std::span<const std::span<char>> chevron) {
    const char bracket = chevron.front().front();
    std::stable_partition(chevron.front().data(), chevron.back().data() + chevron.back().size(),
                          [&](char character) { return character == bracket; });
}

std::string with_joined_chevrons(std::string source) {
    const std::vector<std::span<char>> tokens = raw_tokens(source);
    bool is_in_launch = false;
    for (std::size_t position = 1; position < tokens.size(); ++position) {
        const auto rest = std::span(tokens).subspan(position);
        const std::size_t count = tokens_of_chevron(rest, is_in_launch ? '>' : '<');
        // `operator<< <T>` is no launch, and `a<b<c<int> > >` may stand within one.
        const bool is_chevron = is_in_launch ? count < rest.size() && text_of(rest[count]) == "("
                                             : text_of(tokens[position - 1]) != "operator";
        if (count > 0 && is_chevron) {
            join(rest.first(count));
            position += count - 1;
            is_in_launch = !is_in_launch;
        } else if (text_of(rest.front()) == ";") {
            is_in_launch = false;
        }
    }
    return source;
}

void rewrite(clang::SourceManager& sources, clang::FileEntryRef file, llvm::StringRef text) {
    if (const std::string joined = with_joined_chevrons(text.str()); joined != text) {
        sources.overrideFileContents(file, llvm::MemoryBuffer::getMemBufferCopy(joined, file.getName()));
    }
}

class HeaderRewriter final : public clang::PPCallbacks {
public:
    explicit HeaderRewriter(clang::SourceManager& sources) : sources_(sources) {}

    void InclusionDirective(clang::SourceLocation /*place*/, const clang::Token& /*directive*/,
                            llvm::StringRef /*name*/, bool /*is_angled*/, clang::CharSourceRange /*range*/,
                            clang::OptionalFileEntryRef file, llvm::StringRef /*folder*/,
                            llvm::StringRef /*path*/, const clang::Module* /*module*/, bool /*is_imported*/,
                            clang::SrcMgr::CharacteristicKind kind) override {
        // A file that has been entered may still be in use by the lexer.
        if (!file || clang::SrcMgr::isSystem(kind) || sources_.hasFileInfo(*file)) {
            return;
        }
        if (const auto original = sources_.getFileManager().getBufferForFile(*file)) {
            rewrite(sources_, *file, (*original)->getBuffer());
        }
    }

private:
    clang::SourceManager& sources_;
};

} // namespace

void join_chevrons(clang::Preprocessor& preprocessor) {
    clang::SourceManager& sources = preprocessor.getSourceManager();
    if (const clang::OptionalFileEntryRef file = sources.getFileEntryRefForID(sources.getMainFileID())) {
        rewrite(sources, *file, sources.getBufferData(sources.getMainFileID()));
    }
    preprocessor.addPPCallbacks(std::make_unique<HeaderRewriter>(sources));
}

} // namespace stagesim::isa::compiler
