; The CGA's palettes, the DAC, the colour of text in modes 5 and 6, pixels past the edge, a font.
%include "probe.inc"

%macro block 1                  ; a solid character in a colour, at the top left
        mov bx, %1
        mov cx, 1
        video 09DBh
        pixel 0, 0
%endmacro

        video 0004h
        mov bx, 0100h
        video 0B00h
        mov bx, 0019h
        video 0B00h
        mov dx, buffer
        video 1009h
        dump "palette 0, bright, on blue", buffer, 4
        showb "border", [buffer+16]
        video 0005h
        block 02h
        block 83h
        video 0006h
        block 02h
        block 80h
        video 0013h
        plot 330, 0, 7
        pixel 10, 1
        mov bx, 200
        mov dh, 7Fh
        mov cx, 2001h
        video 1010h
        mov cx, 1
        mov dx, buffer
        video 1017h
        dump "colour 200", buffer, 3
        video 0003h
        mov bh, 6
        video 1130h
        showb "a line of the tall solid block", [es:bp+0DBh*16+15]
        dos 4C00h

section .bss
buffer: resb 17
