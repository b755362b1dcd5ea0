; Odd paths: the root, no name, wildcards, devices, spaces, and the current directory.
%include "probe.inc"

%macro try 3                    ; AX, what it does, path
        xor cx, cx
        dos %1, %3
        status {%2, " [", %3, "]"}
%endmacro

        try 3D00h, "open", ""
        try 3D00h, "open", "\"
        try 3D00h, "open", "*.TXT"
        try 3C00h, "create", "*.TXT"
        try 3900h, "make", "NUL"
        try 3900h, "make", "."
        try 3900h, "make", "A|B"
        try 3A00h, "remove", "\"
        try 4E00h, "find", "\"
        try 4300h, "attributes", "\"
        showw "they are", cx
        try 3C00h, "create", "a b.txt"
        try 4E00h, "find", "A?B.*"
        text "found", 9Eh, 8
        try 3900h, "make", "SUB"
        try 3B00h, "enter", "SUB"
        string di, "\OTHER"
        try 5600h, "rename", "\SUB"
        dos 4C00h
