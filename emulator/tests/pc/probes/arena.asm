; The environment's end, the last-fit strategy, a block that is none, and a free vector.
%include "probe.inc"

        mov es, [2Ch]
        xor di, di
skip:   inc di
        cmp word [es:di], 0
        jne skip
        showw "strings after the environment", [es:di+2]
        dos 4900h
        status "free the environment"
        push cs
        pop es
        mov bx, 1000h
        dos 4A00h
        mov bx, 2
        dos 5801h
        mov bx, 10h
        dos 4800h
        mov bx, [2]
        sub bx, ax
        showw "the last fit, below the top", bx
        inc ax
        mov es, ax
        dos 4900h
        status "free inside a block"
        dos 4A00h
        status "resize inside a block"
        dos 3560h
        showw "segment of the free vector 60", es
        dos 4C00h
