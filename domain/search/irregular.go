package search

// irregular has the common irregular verbs. One with an infinitive in regular has that verb's regular forms too.
// Each of its prefixes makes another verb.
var irregular = []struct{ regular, forms, prefixes string }{
	{forms: `ser sou somos sao era eram eramos fui foi fomos foram serei sera seremos serao seria seriam seja sejam fosse fossem for forem serem sendo sido`},
	{forms: `ir vou vai vamos vao ia iam iamos fui foi fomos foram irei ira iremos irao iria iriam va fosse fossem for forem irem indo ido`},
	{forms: `estar estou esta estamos estao estava estavam estavamos estive esteve estivemos estiveram estarei estara estaremos estarao estaria estariam
		esteja estejam estivesse estivessem estiver estiverem estarem estando`},
	{forms: `ter tenho tem temos tinha tinham tinhamos tive teve tivemos tiveram terei tera teremos terao teria teriam tenha tenham tenhamos
		tivesse tivessem tiver tiverem terem tendo tido tida tidos tidas`, prefixes: `man con ob de re entre abs`},
	{forms: `haver ha havia haviam houve havera haveria haja houvesse houver havendo havido`},
	{forms: `fazer faco faz fazemos fazem fazia faziam fiz fez fizemos fizeram farei fara faremos farao faria fariam faca facam facamos
		fizesse fizessem fizer fizerem fazerem fazermos fazendo feito feita feitos feitas faze`, prefixes: `re des satis`},
	{forms: `dizer digo diz dizemos dizem dizia diziam disse dissemos disseram direi dira diremos dirao diria diriam diga digam digamos
		dissesse disser disserem dizerem dizendo dito dita ditos ditas`, prefixes: `contra`},
	{forms: `trazer trago traz trazemos trazem trazia traziam trouxe trouxemos trouxeram trarei trara traremos trarao traria traga tragam
		trouxesse trouxer trazerem trazendo trazido trazida trazidos trazidas`},
	{forms: `poder posso pode podemos podem podia podiam pude pudemos puderam poderei podera poderemos poderao poderia poderiam poderiamos
		possa possam possamos pudesse pudessem puder puderem poderem podendo podido`},
	{forms: `querer quero quer queremos querem queria queriam queriamos quis quisemos quiseram queira queiram quisesse quisessem quiser quiserem querendo`},
	{forms: `saber sei sabe sabemos sabem sabia sabiam soube soubemos souberam saberei sabera saberia saiba saibam soubesse souber souberem saberem sabendo sabido`},
	{forms: `caber caibo cabe cabem cabia coube couberam cabera caberia caiba caibam coubesse couber cabendo`},
	{forms: `dar dou da damos dao dava davam dei deu demos deram darei dara daremos darao daria dariam deem desse dessem der derem darem dando dado dada dadas`},
	{forms: `ver vejo ve vemos veem via viam vi viu vimos viram verei vera veremos veria veja vejam vejamos visse vissem verem vendo visto vista vistos vistas`, prefixes: `pre re`},
	{forms: `vir venho vem vimos vinha vinham vim veio viemos vieram virei vira virao viria venha venham viesse viessem vier vierem virem vindo`, prefixes: `inter con`},
	{forms: `ler leio le lemos leem lia li leu leram lerei lera leria leia leiam lesse lerem lendo lido lida lidos lidas`, prefixes: `re`},
	{forms: `crer creio cre cremos creem creia crendo`},
	{forms: `rir rio ri rimos riem ria riu riram rindo`, prefixes: `sor`},
	{forms: `por ponho poe pomos poem punha punham pus pos pusemos puseram pora poria ponha ponham pusesse puser porem pondo posto posta postos postas`,
		prefixes: `pro com dis ex im re su de o`},
	{regular: "pedir", forms: `peco peca pecam`, prefixes: `im des ex`},
	{regular: "medir", forms: `meco meca mecam`},
	{regular: "ouvir", forms: `ouco ouca oucam`},
	{regular: "perder", forms: `perco perca percam`},
	{regular: "valer", forms: `valho valha valham`},
	{regular: "construir", forms: `constroi constroem`},
	{regular: "destruir", forms: `destroi destroem`},
	{regular: "abrir", forms: `aberto aberta abertos abertas`, prefixes: `re`},
	{regular: "descobrir", forms: `descoberto descoberta descobertos descobertas`},
	{regular: "escrever", forms: `escrito escrita escritos escritas`, prefixes: `d re pr`},
	{regular: "inscrever", forms: `inscrito inscrita inscritos inscritas`},
	{regular: "imprimir", forms: `impresso impressa impressos impressas`},
	{regular: "morrer", forms: `morto morta mortos mortas`},
	{regular: "prender", forms: `preso presa presos presas`},
	{regular: "eleger", forms: `eleito eleita eleitos eleitas`, prefixes: `re`},
	{regular: "suspender", forms: `suspenso suspensa suspensos suspensas`},
	{regular: "entregar", forms: `entregues entregas`},
}
