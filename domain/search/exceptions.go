package search

// Words that the rules would misread, from the life of a home, a shop, an office and a building.

// onlyNouns have a plural and a diminutive, but no other gender and no verb: bolo is not found by bola, nor conta by contou.
var onlyNouns = setOf(`agua alimento aluguel ano area arma arte ata ato aula bala banca banco banda bando barra barro base bico boleto bola bolo bolsa bolso
	braco cabo cama cana cano capa cara carga cargo carne carro carta cartao carteira carteiro casa caso cesta cesto chave cinto classe coco cola colo
	comida comprimento comprimido conta conto copa copo cor corpo costa cota dado data dente dia divida doce empresa equipamento estado faca fato feira festa ferro fila filme fio foto
	folha fonte forma forno fruta fruto gas gente gesto grama grana hora horta ida jogo leite leito lista livro lixo loja lote luta luto luz mala manga
	mao marca marco massa mata mato medicamento medida medo meia meio mes mesa meta metro moda modo morro moto muro nota obra ovo pais papel par parte parto
	passe pasta pasto pata pato pe peca pedido pena peso pia pilha piso placa plano poco ponta ponte ponto porta portao portaria porte porto posse poste posto praca prata prato
	prazo preco quadra quadro quarta quarto queijo quinta ramo rede renda resto rio roda rodo rosa rua sabado saco saia saida sala seguro segunda segundo
	selo senha sentido serie sexta sino sol som suco tampa taxa tela tempo terca terra teto time tipo torta vaga valor vara vaso vela verao vez via vida vinho
	ele ela eu voce
	ana bruna bruno carla carlos claudia claudio daniel daniela eduarda eduardo fabiana fabiano fernanda fernando flavia flavio francisca francisco gabriel gabriela
	julia julio juliana juliano luciana luciano lucia lucio marcela marcelo marcia marcio maria mario paula paulo rafael rafaela renata renato roberta roberto
	sandra sandro silva silvia silvio adriana adriano antonia antonio`)

// lookalikes are, like onlyNouns, words in their own right that lie a letter from one with another meaning.
var lookalikes = setOf(`contato contrato duvida mandado mandato ratificar retificar deferido diferido cumprimento descricao discricao
	eminente iminente trafego trafico maca entrada estrada fiador fiado locacao lotacao`)

// uninflected words only look like a plural, or like a form of a verb.
var uninflected = setOf(`nao sim sem nem bem mal nada tudo cada agora ainda antes depois ontem hoje cedo logo menos apenas atras assim aqui ali ai so
	dois tres seis sete dez cem mil marcos lucas deus ferias`)

var notDiminutive = setOf(`bainha caminho campainha carinho cozinha cozinho espinha espinho farinha focinho galinha golfinho linha madrinha marinha marinho
	moinho padrinho rainha sardinha sobrinha sobrinho sozinha sozinho vizinha vizinho calcinha camisinha coxinha`)
