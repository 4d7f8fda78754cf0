/*
 * Stands in for a shader compiler on Windows. It writes its arguments to "words" in UTF-16, a line
 * each, and gives "module.spv" as the file after -o.
 */
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

int wmain(int argc, wchar_t **argv);

int wmain(int argc, wchar_t **argv)
{
    FILE *words = fopen("words", "wb");
    for (int i = 1; i < argc; i++) {
        fwrite(argv[i], sizeof **argv, wcslen(argv[i]), words);
        fputwc(L'\n', words);
        if (wcscmp(argv[i - 1], L"-o") == 0)
            CopyFileW(L"module.spv", argv[i], FALSE);
        if (wcscmp(argv[i], L"-DHANG") == 0)
            Sleep(INFINITE);
        if (wcscmp(argv[i], L"-DCRASH") == 0)
            ExitProcess(STATUS_ACCESS_VIOLATION);
        if (wcscmp(argv[i], L"-DFAIL") == 0)
            return fputs("no good\n", stderr) >= 0;
    }
    return fclose(words);
}
